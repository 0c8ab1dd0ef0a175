// Users' layouts that nvcc has compiled.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <coalix/layouts/make_runner.hpp>

#include "support/games.hpp"

namespace coalix::test {
namespace {

struct GrayTextureLayout {
  static constexpr std::string_view name = "gray";
  static constexpr Load load = Load::texture;
  COALIX_HOST_DEVICE static std::uint32_t index(std::uint32_t set) { return set ^ set >> 1; }
};

struct TwoFacedLayout {
  static constexpr std::string_view name = "two-faced";
  COALIX_HOST_DEVICE static std::uint32_t index(std::uint32_t set) {
#ifdef __CUDA_ARCH__
    set &= ~8U;
#endif
    return set;
  }
};

TEST_CASE("A user's layout runs on the GPU, if it is the same layout there", "[gpu]") {
  skip_without_gpu();
  const Game game = generate("ndcs", 15);
  CHECK(masks_of(solve(game, {.layout = make_runner<GrayTextureLayout>()})) ==
        masks_of(solve(game)));
  CHECK_THROWS_WITH(solve(game, {.device = Device::gpu, .layout = make_runner<TwoFacedLayout>()}),
                    Catch::Matchers::ContainsSubstring("the mask 8 the index 8, but 0 on the GPU"));
}

}  // namespace
}  // namespace coalix::test
