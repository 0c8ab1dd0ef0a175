# shellcheck shell=bash
# Makes conda-forge environments inside the checkout. Source it from the checkout's root.

# Prints conda's name for this kind of machine.
platform() {
  case $(uname -sm) in
    'Linux x86_64') echo linux-64 ;;
    'Linux aarch64') echo linux-aarch64 ;;
    *)
      echo "Coalix runs on Linux, on x86-64 or 64-bit Arm, and this is $(uname -sm). On Windows, use WSL." >&2
      return 1
      ;;
  esac
}

# package_manager PLATFORM
# Prints the package manager to use. If there is none, gets micromamba from its makers.
package_manager() {
  command -v micromamba || command -v mamba || command -v conda || {
    local program=$PWD/.tools/micromamba
    local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$1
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
  local prefix=$PWD/$1 file=$2 kind manager wanted
  wanted=$(echo "$prefix" && cat "$file")
  [[ $(cat "$prefix/made-from" 2>/dev/null) != "$wanted" ]] || return 0
  kind=$(platform)
  manager=$(package_manager "$kind")
  mkdir -p .tools
  sed "s/PLATFORM/$kind/" "$file" >.tools/environment.yml
  echo "Installing the packages of $file into $1/ ..." >&2
  rm -rf "$prefix"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$PWD/.tools/cache} \
    "$manager" env create --quiet --prefix "$prefix" --file .tools/environment.yml >&2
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

# Adds an MPI and its launcher: the one that MPI_HOME names, or else MPICH.
use_mpi() {
  if [[ -z ${MPI_HOME:-} ]]; then
    make_environment .env-mpi cmake/mpi.yml
    export MPI_HOME=$PWD/.env-mpi
  fi
  export PATH=$MPI_HOME/bin:$PATH
}
