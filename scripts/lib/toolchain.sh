# shellcheck shell=bash disable=SC2034,SC2154 # variables are shared through dev.sh
# Chooses the compilers: the system's, or those of environment.yml where the system's will not do.

# CUDA's installer and WSL2 leave these off PATH.
PATH=$PATH:/usr/local/cuda/bin:/usr/lib/wsl/lib
if [[ ${CUDACXX:-} == */nvcc ]]; then PATH=${CUDACXX%/*}:$PATH; fi

# The visible GPUs' compute capabilities, one a line: 89 for 8.9.
visible_architectures() {
  { nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null || true; } |
    sed -n 's/^\([0-9]*\)\.\([0-9]\)$/\1\2/p' | sort -nu
}

card_architectures() { visible_architectures | sed '/^[1-6].$/d'; }

has_card() { [[ -n $(card_architectures) ]]; }

# Those of the GPUs in NQUEENS_CARDS, such as "a100,l40" or "8.0,8.9", in the same form.
named_architectures() {
  local cards card
  IFS=', ' read -ra cards <<<"${NQUEENS_CARDS:-}"
  for card in "${cards[@]}"; do
    case ${card,,} in
      v100) echo 70 ;;
      t4) echo 75 ;;
      a30 | a100) echo 80 ;;
      a10 | a40 | a6000 | rtx30[5-9]0) echo 86 ;;
      l4 | l40 | l40s | rtx40[5-9]0) echo 89 ;;
      h100 | h200 | h800 | gh200) echo 90 ;;
      b100 | b200 | gb200) echo 100 ;;
      rtx50[5-9]0) echo 120 ;;
      [7-9].[0-9] | 1[0-9].[0-9] | [7-9][0-9] | 1[0-9][0-9]) echo "${card/./}" ;;
      *) fail "NQUEENS_CARDS has '$card': name GPUs such as a100,l40 or compute capabilities from 7.0, such as 8.0,8.9" ;;
    esac
  done
}

nvcc_major_version() { nvcc --version | sed -n 's/.*release \([0-9]*\).*/\1/p'; }

# nvcc_problem ARCHITECTURE...: prints why the nvcc on PATH cannot serve these, or nothing if it can.
nvcc_problem() {
  if ! have nvcc; then
    echo "there is no nvcc on PATH"
    return
  fi
  local driver architecture
  if has_card; then driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader | sed -n '1s/\..*//p'); fi
  if (($(nvcc_major_version) < 12)); then
    echo "nvcc is from CUDA $(nvcc_major_version), and 12 or later is needed"
  elif (($(nvcc_major_version) >= 13 && ${driver:-580} < 580)); then
    echo "nvcc is from CUDA $(nvcc_major_version), which needs driver 580 or later, and the driver is $driver"
  else
    # It must really compile: CUDA up to 12.9 gets through glibc 2.41's headers when it only preprocesses.
    for architecture; do
      nvcc -std=c++20 "-arch=sm_$architecture" -c -x cu /dev/null -o /dev/null >/dev/null 2>&1 && continue
      echo "$(command -v nvcc) cannot compile C++20 for sm_$architecture with this g++ and glibc"
      return
    done
  fi
}

library_packages=(libcli11-dev libfmt-dev libhwy-dev nlohmann-json3-dev libssl-dev
  libgtest-dev librapidcheck-dev libbenchmark-dev)
test_packages=(gnuplot-nox rsync texlive-latex-recommended)

use_system_toolchain() {
  need_packages g++ cmake ninja-build ccache git python3 "${library_packages[@]}"
  build_dir=$root/build
}

# use_conda_toolchain [CUDA_VERSION GXX_VERSION PACKAGE...]: that of environment.yml, or a variant of it.
use_conda_toolchain() {
  local file=$root/environment.yml
  if (($#)); then
    mkdir -p "$cache"
    file=$cache/environment-cuda-$1.yml
    {
      # NVTX is optional, and not every version has its package.
      sed "s/cuda-version=.*/cuda-version=$1/; s/gxx=.*/gxx=$2/; /nvtx/d" "$root/environment.yml"
      if (($# > 2)); then printf '  - %s\n' "${@:3}"; fi
    } >"$file"
  fi
  need_conda_environment "$file"
  export CONDA_PREFIX=$environment CMAKE_PREFIX_PATH=$environment PATH=$environment/bin:$PATH
  local script
  set +eu # the packages' activation scripts expect a lenient shell
  for script in "$environment"/etc/conda/activate.d/*.sh; do
    # shellcheck source=/dev/null
    source "$script" >/dev/null
  done
  set -eu
  build_dir=$root/build/variants/conda
}

# explain_cpu_build PROBLEM CARDS
explain_cpu_build() {
  if (($2 == 0)); then
    say "building for the CPU alone: $1"
    return
  fi
  say "WARNING: THIS BUILD WILL NOT USE YOUR GPU: $1." \
    "Install one of these and run this again; neither touches the driver:" \
    "  - a conda client (micromamba, mamba or conda), which needs no root; ./dev then does the rest" \
    "  - the package cuda-toolkit-12-9 from NVIDIA's repository (on WSL2, the one for wsl-ubuntu), or with glibc 2.41" \
    "    or later, as on Debian 13, that of CUDA 13"
}

# Sets $build_dir, and $cuda_options for CMake: code for the GPUs at hand and those that the user names, or else for
# the one that gpusim simulates.
choose_toolchain() {
  local problem named wanted architectures
  named=$(named_architectures) || exit
  mapfile -t wanted < <({ card_architectures && echo "$named"; } | sed '/^$/d' | sort -nu)
  [[ $(card_architectures) == "$(visible_architectures)" ]] ||
    say "a GPU is older than compute capability 7.0, and will not be used"
  architectures=$(IFS=';' && echo "${wanted[*]:-90}")
  # Tests that inject faults run on gpusim's 9.0 even beside a GPU.
  if ((${wanted[0]:-90} > 90)); then architectures+=";90-virtual"; fi
  problem=$(nvcc_problem "${wanted[@]:-90}")

  if have apt-get && ! apt_offers libhwy-dev 1.0; then
    conda_client >/dev/null || fail "this system's libraries are older than those of Debian 12 and Ubuntu 24.04." \
      "Install a conda client (micromamba, mamba or conda) and run this again: environment.yml has the rest."
    say "this system's libraries are too old, so the build uses environment.yml"
    use_conda_toolchain
  elif [[ -n $problem ]] && ((${#wanted[@]})) && conda_client >/dev/null; then
    say "$problem, so the build uses environment.yml"
    use_conda_toolchain
  else
    use_system_toolchain
    if [[ -n $problem ]]; then
      explain_cpu_build "$problem" ${#wanted[@]}
      cuda_options=(-DNQUEENS_CUDA=OFF)
      return
    fi
  fi
  ((${#wanted[@]})) ||
    say "no GPU is visible, so this build is for compute capability 9.0 and later. For others, set NQUEENS_CARDS=a100,l40 or the like"
  # With its compiler named, CMake stops rather than go on without CUDA, and another nvcc means configuring again.
  cuda_options=(-DNQUEENS_CUDA=ON "-DCMAKE_CUDA_COMPILER=$(command -v nvcc)" "-DCMAKE_CUDA_ARCHITECTURES=$architectures")
}
