add_library(
  coalix_solver OBJECT
  auction/bid_market.cpp
  auction/bid_rows.cpp
  auction/convolver.cpp
  auction/core_program.cpp
  auction/leaders.cpp
  auction/nearest_point.cpp
  auction/packing.cpp
  auction/payments.cpp
  auction/quote.cpp
  auction/search.cpp
  auction/settle.cpp
  auction/table_market.cpp
  auction/table_pricer.cpp
  auction/venue.cpp
  cpu/backend.cpp
  cpu/collector.cpp
  cpu/convolve.cpp
  cpu/levels.cpp
  cpu/memory.cpp
  cpu/sift_kernel.cpp
  cpu/sifter.cpp
  cpu/tile_kernel.cpp
  cpu/tile_pass.cpp
  dp/dp.cpp
  dp/monitor.cpp
  dp/opening.cpp
  dp/ranking.cpp
  dp/scoring.cpp
  dp/walk.cpp
  io/csv.cpp
  io/csv_columns.cpp
  io/csv_records.cpp
  io/csv_ticks.cpp
  io/edge_columns.cpp
  io/edge_list.cpp
  io/file.cpp
  io/json_list.cpp
  io/json_text.cpp
  io/key_syntax.cpp
  io/keys.cpp
  io/list_draft.cpp
  io/list_review.cpp
  io/matrix.cpp
  io/npy.cpp
  io/numbers.cpp
  io/output_file.cpp
  io/pair_game.cpp
  io/pair_rows.cpp
  io/raw.cpp
  io/read.cpp
  io/result_file.cpp
  io/roster.cpp
  io/sheet.cpp
  io/sheet_parts.cpp
  io/spp.cpp
  io/text_vector.cpp
  io/vector.cpp
  io/write.cpp
  lists/component.cpp
  lists/dispatch.cpp
  lists/filter.cpp
  lists/mip.cpp
  lists/program.cpp
  lists/ranking.cpp
  lists/relaxation.cpp
  lists/solve.cpp
  model/book.cpp
  model/function.cpp
  model/game.cpp
  model/list.cpp
  model/pair_weights.cpp
  model/partition.cpp
  model/ruled.cpp
  model/table.cpp
  model/table_stack.cpp
  model/text.cpp
  model/wide_list.cpp
  payoffs/core.cpp
  payoffs/shapley.cpp
  payoffs/sharing.cpp
  plan/auction.cpp
  plan/choose.cpp
  plan/infeasible.cpp
  plan/payoffs.cpp
  plan/plan.cpp
  plan/report.cpp
  plan/solve.cpp
  plan/view.cpp
  pricing/evidence.cpp
  pricing/master.cpp
  pricing/pair_climb.cpp
  pricing/pair_pricer.cpp
  pricing/pair_tree.cpp
  pricing/pass_pricer.cpp
  pricing/pool.cpp
  pricing/sample.cpp
  reference/pair_search.cpp
  reference/price_pass.cpp
  reference/rulebook.cpp
  reference/solve_again.cpp
  reference/statement.cpp
  reference/subject.cpp
  reference/verify.cpp
  reference/wide_pass.cpp
  search/disjoint.cpp
  search/greedy.cpp
  search/lane.cpp
  search/prune.cpp
  search/remainders.cpp
  search/search.cpp
  search/survivors.cpp)
target_include_directories(coalix_solver PUBLIC include .)
target_link_libraries(coalix_solver PUBLIC coalix_layouts coalix_boost fmt::fmt highs::highs hwy::hwy
                                           nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
# The kernels keep arrays of vectors, which needs a width that the compiler knows, and they use
# nothing that the later kinds of AVX-512 and NEON add.
set(unused_targets "HWY_ALL_SVE|HWY_RVV|HWY_NEON_BF16|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2")
target_compile_definitions(coalix_solver
                           PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:HWY_DISABLED_TARGETS=(${unused_targets})>")
set_source_files_properties(plan/report.cpp PROPERTIES COMPILE_DEFINITIONS
                                                       COALIX_VERSION="${PROJECT_VERSION}")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU) # which sees uninitialised values in std::optional<double>
  set_source_files_properties(io/numbers.cpp PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()

if(coalix_has_cuda)
  target_sources(coalix_solver PRIVATE cuda/backend.cu cuda/convolve.cu cuda/feed.cpp
                                       cuda/gpu_table.cu cuda/layouts.cu cuda/levels.cu
                                       cuda/rules.cu cuda/runtime.cpp cuda/sifter.cu)
  target_link_libraries(coalix_solver PUBLIC CUDA::cudart_static)
else()
  target_sources(coalix_solver PRIVATE cuda/absent.cpp plan/layouts.cpp)
endif()
