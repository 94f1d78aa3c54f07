# shellcheck shell=bash disable=SC2034,SC2154 # variables are shared through dev.sh
# Configures and builds in $build_dir.

use_ccache() {
  if have ccache; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache; fi
}

# configure [OPTION...]: does nothing while the options stay the same, nor to a folder that was configured by hand.
configure() {
  local stamp=$build_dir/dev-options
  if [[ -e $stamp ]]; then
    [[ $(<"$stamp") != "$*" ]] || return 0
    rm -f "$build_dir/CMakeCache.txt"
  elif [[ -e $build_dir/CMakeCache.txt ]]; then
    return 0
  fi
  mkdir -p "$build_dir"
  echo unfinished >"$stamp"
  use_ccache
  say "configuring ${build_dir#"$root"/} $*"
  cmake -S "$root" -B "$build_dir" -G Ninja "$@" >/dev/null # warnings and errors go to standard error
  echo "$*" >"$stamp"
}

# compile [TARGET...]
compile() {
  local command=(cmake --build "$build_dir" --parallel "$jobs" --target "${@:-all}")
  if [[ -t 2 ]]; then "${command[@]}" >&2; else quietly "${command[@]}"; fi
}

# build [TARGET...]: the optimised build for this machine. The command is then $build_dir/nqueens.
build() {
  choose_toolchain
  configure "${cuda_options[@]}"
  compile "$@"
}

# build_for_gpusim TARGET...: builds with machine code for each GPU that gpusim can time, and gets its disassembler.
build_for_gpusim() {
  if ! have nvcc || (($(nvcc_major_version) != 13)); then fail "gpusim needs the nvcc of CUDA 13 on PATH"; fi
  need_cuda_tools nvdisasm
  use_system_toolchain
  build_dir=$root/build/variants/timed
  configure "-DCMAKE_CUDA_ARCHITECTURES=80;89-real;90-real;120-real" -DNQUEENS_TIMED_TESTS=ON
  compile "$@"
}

# install_wheel FOLDER [PACKAGE...]: makes a Python environment there, with our package and its pool.
install_wheel() {
  local wheel
  need_packages python3-dev python3-venv
  wheel=$(NQUEENS_CARDS=9.0 "$root/scripts/wheel")
  python3 -m venv "$1"
  quietly "$1/bin/pip" install "${wheel}[pool]" "${@:2}"
}

# run_tests [CTEST_OPTION...]
run_tests() {
  ctest --test-dir "$build_dir" --parallel "$jobs" --output-on-failure --no-tests=error "$@"
}

# expect_output TEXT COMMAND...
expect_output() {
  local output
  output=$("${@:2}")
  [[ $output == "$1" ]] || fail "${*:2} printed '$output', not '$1'"
}

# expect_no_outside_search_path FOLDER: fails if a program or library in it has a search path that leads out of it.
expect_no_outside_search_path() {
  local folder file path programs=0
  folder=$(realpath "$1")
  while read -r file; do
    "${READELF:-readelf}" --file-header "$file" &>/dev/null || continue
    programs=$((programs + 1))
    while read -r path; do
      # shellcheck disable=SC2016 # the loader expands this
      [[ $path == '$ORIGIN'* && $(realpath -m "${file%/*}${path#'$ORIGIN'}")/ == "$folder"/* ]] ||
        fail "${file#"$folder"/} looks for libraries in '$path'"
    done < <(LC_ALL=C "${READELF:-readelf}" --dynamic "$file" | sed -n 's/.*(R[UN]*PATH).*\[\(.\+\)\]$/\1/p' | tr : '\n')
  done < <(find "$folder" -type f)
  ((programs)) || fail "there is no program in $1"
}
