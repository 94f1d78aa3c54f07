"""What ./dev and CMake choose on machines that we make up from stand-ins for nvidia-smi, nvcc and conda."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Installs nothing, and sees no program but the stand-ins and a few basic ones.
CHOOSE = """
source scripts/lib/dev.sh
unset MAMBA_EXE CONDA_EXE
PATH=$1
use_system_toolchain() { printf 'system '; }
use_conda_toolchain() { printf 'conda '; nvcc() { :; }; }
choose_toolchain
echo "${cuda_options[-1]}"
"""


class Toolchain(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.bin = Path(folder.name)
        for name in ("paste", "sed", "sort"):
            (self.bin / name).symlink_to(shutil.which(name) or name)

    def add_program(self, name, body=""):
        (self.bin / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.bin / name).chmod(0o755)

    def add_cards(self, *capabilities, driver="580.65.06"):
        self.add_program(
            "nvidia-smi",
            f"""case $1 in
                *compute_cap) printf '%s\\n' {" ".join(capabilities)} ;;
                *driver_version) echo {driver} ;;
                --list-gpus) echo 'GPU 0: Test Card (UUID: GPU-1)' ;;
            esac""",
        )

    def add_nvcc(self, release, lacks="none"):
        self.add_program(
            "nvcc", f'echo "tools, release {release}, V{release}.1"; test "$2 $3" != "-arch=sm_{lacks} -c"'
        )

    def dev(self, script, *words, cards=""):
        env = {name: value for name, value in os.environ.items() if name != "CUDACXX"} | {"NQUEENS_CARDS": cards}
        return subprocess.run(["bash", "-c", script, "dev", *words], cwd=ROOT, env=env, capture_output=True, text=True)

    def expect(self, choice, says="", cards=""):
        done = self.dev(CHOOSE, self.bin, cards=cards)
        self.assertEqual(done.stdout.strip(), choice, done.stderr)
        self.assertRegex(done.stderr, says or r"\A\Z")

    def test_no_card(self):
        self.expect("system -DNQUEENS_CUDA=OFF", "for the CPU alone: there is no nvcc")
        self.add_nvcc("13.0")
        self.expect("system -DCMAKE_CUDA_ARCHITECTURES=90", "no GPU is visible.*9.0.*NQUEENS_CARDS")

    def test_no_card_and_an_old_nvcc(self):
        self.add_nvcc("11.8")
        self.expect("system -DNQUEENS_CUDA=OFF", "for the CPU alone: nvcc is from CUDA 11")

    def test_nvidia_smi_without_a_driver(self):
        self.add_program("nvidia-smi", "echo NVIDIA-SMI has failed; exit 9")
        self.expect("system -DNQUEENS_CUDA=OFF", "for the CPU alone")

    def test_a_login_node_builds_for_the_cards_that_are_named(self):
        self.expect("system -DNQUEENS_CUDA=OFF", "WILL NOT USE YOUR GPU", cards="a100")
        self.add_nvcc("13.0")
        for cards in ("a100,l40", "L40S, A100", "8.9 8.0", "80,89,89"):
            self.expect("system -DCMAKE_CUDA_ARCHITECTURES=80;89", cards=cards)
        self.expect("", "NQUEENS_CARDS has 'a1000'", cards="a100,a1000")
        self.add_cards("7.5")
        self.expect("system -DCMAKE_CUDA_ARCHITECTURES=75;120", cards="rtx5090")

    def test_an_nvcc_that_only_preprocesses_is_told_of_until_it_is_repaired(self):
        self.add_cards("8.6")
        self.add_nvcc("12.9", lacks="86")
        self.expect("system -DNQUEENS_CUDA=OFF", "WILL NOT USE YOUR GPU: .*cannot compile")
        self.add_nvcc("13.0")
        self.expect("system -DCMAKE_CUDA_ARCHITECTURES=86")

    def test_cmake_is_heard_and_runs_again_for_other_options_or_after_a_failure(self):
        self.add_program("cmake", 'echo "a warning about $*" >&2; test "$7" != -DBROKEN')
        script = 'source scripts/lib/dev.sh; PATH=$1:$PATH build_dir=$1/build; configure "$2"'
        options = ("-DOFF", "-DOFF", "-DBROKEN", "-DBROKEN", "-DON")
        heard = ["a warning" in self.dev(script, self.bin, option).stderr for option in options]
        self.assertEqual(heard, [True, False, True, True, True])

    def test_builds_for_each_kind_of_card_and_for_gpusim(self):
        self.add_nvcc("13.0")
        self.add_cards("12.0", "8.9", "8.9")
        self.expect("system -DCMAKE_CUDA_ARCHITECTURES=89;120")
        self.add_cards("12.0")
        self.expect("system -DCMAKE_CUDA_ARCHITECTURES=120;90-virtual")

    def test_card_without_nvcc(self):
        self.add_cards("8.6")
        self.expect("system -DNQUEENS_CUDA=OFF", "(?s)WILL NOT USE YOUR GPU.*micromamba.*cuda-toolkit-12-9")
        self.add_program("conda")
        self.expect("conda -DCMAKE_CUDA_ARCHITECTURES=86", "no nvcc")

    def test_nvcc_that_suits_neither_driver_nor_card(self):
        self.add_program("micromamba")
        self.add_nvcc("13.0", lacks="70")
        self.add_cards("8.0", driver="535.104.05")
        self.expect("conda -DCMAKE_CUDA_ARCHITECTURES=80", "the driver is 535")
        self.add_cards("7.0")
        self.expect("conda -DCMAKE_CUDA_ARCHITECTURES=70", "sm_70")

    def test_card_too_old_for_any_build(self):
        self.add_nvcc("12.9")
        self.add_cards("6.1")
        self.expect("system -DCMAKE_CUDA_ARCHITECTURES=90", "older than compute capability 7.0")
        self.add_cards("6.1", "7.5")
        self.expect("system -DCMAKE_CUDA_ARCHITECTURES=75", "older than compute capability 7.0")

    def test_a_search_path_that_leads_out_of_a_package_is_refused(self):
        link = [os.environ["CXX"], "-shared", "-xc++", os.devnull, "-o", f"{self.bin}/library.so"]
        for path in ("/cache/lib", "$ORIGIN/../lib"):
            subprocess.run([*link, f"-Wl,-rpath,$ORIGIN:{path}"], check=True)
            done = self.dev('source scripts/lib/dev.sh; expect_no_outside_search_path "$1"', self.bin)
            self.assertEqual(done.returncode, 1, path)
            self.assertIn("library.so looks for libraries in", done.stderr)

    def configure(self):
        done = subprocess.run(
            [os.environ["CMAKE"], "-S", ROOT, "-B", self.bin / "build", "-DBUILD_TESTING=OFF"],
            env=os.environ | {"PATH": f"{self.bin}:{os.environ['PATH']}", "CUDACXX": str(self.bin / "nvcc")},
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def test_cmake_warns_of_a_card_that_it_cannot_use(self):
        self.add_cards("8.6")
        self.add_program("nvcc", "exit 1")
        self.assertIn("WILL NOT USE YOUR GPU: Test Card", self.configure().stderr)

    @unittest.skipUnless(shutil.which("nvcc"), "it needs a real nvcc to pass for an old one")
    def test_cmake_builds_for_the_cpu_beside_cuda_11(self):
        self.add_program("nvidia-smi", "exit 9")
        real = shutil.which("nvcc")
        self.add_program("nvcc", f'[ "$1" != --version ] || exec echo "release 11.8, V11.8.89"; exec {real} "$@"')
        self.assertIn("CUDA 11.8 is too old: building for the CPU alone", self.configure().stdout)
