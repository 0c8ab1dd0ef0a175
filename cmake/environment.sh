# shellcheck shell=bash
# Makes conda-forge environments inside the checkout. Source it from the checkout's root.

# Prints the package manager to use. If there is none, gets micromamba from its makers.
package_manager() {
  command -v micromamba || command -v mamba || command -v conda || {
    local program=$PWD/.tools/micromamba platform=linux-64
    [[ $(uname -m) == x86_64 ]] || platform=linux-$(uname -m)
    local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform
    if [[ ! -x $program ]]; then
      mkdir -p .tools
      if ! curl -fsSL -o "$program.part" "$url" && ! wget -q -O "$program.part" "$url"; then
        echo "Cannot download $url. Install micromamba, mamba or conda, and try again." >&2
        return 1
      fi
      chmod +x "$program.part" && mv "$program.part" "$program"
    fi
    echo "$program"
  }
}

# make_environment FOLDER FILE: does nothing if FOLDER was made here from the same FILE.
make_environment() {
  local prefix=$PWD/$1 file=$2 manager wanted
  wanted=$(echo "$prefix" && cat "$file")
  [[ $(cat "$prefix/made-from" 2>/dev/null) != "$wanted" ]] || return 0
  if [[ $(uname) != Linux ]]; then
    echo "Coalix runs on Linux. On Windows, use WSL." >&2
    return 1
  fi
  manager=$(package_manager)
  echo "Installing the packages of $file into $1/ ..." >&2
  rm -rf "$prefix"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$PWD/.tools/cache} \
    "$manager" env create --quiet --prefix "$prefix" --file "$file" >&2
  echo "$wanted" >"$prefix/made-from"
}

# Puts the environment's tools first. It is not activated, because that would add compiler flags
# that are meant for building conda packages.
use_build_environment() {
  make_environment .env environment.yml
  local tool
  tool=$PWD/.env/bin/$(uname -m)-conda-linux-gnu
  export PATH=$PWD/.env/bin:$PATH CMAKE_PREFIX_PATH=$PWD/.env
  export CXX=$tool-c++ CUDAHOSTCXX=$tool-c++ CUDACXX=$PWD/.env/bin/nvcc STRIP=$tool-strip
}
