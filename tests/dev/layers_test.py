"""The build refuses an include that points from a layer to one above it."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Layers(unittest.TestCase):
    def test_a_layer_may_include_only_those_below_it(self):
        with tempfile.TemporaryDirectory() as folder:
            for name in ("cmake", "examples", "include", "kernels", "src"):
                shutil.copytree(ROOT / name, Path(folder, "inner", name))
            Path(folder, "CMakeLists.txt").write_text(
                "cmake_minimum_required(VERSION 3.22)\nproject(outer CXX)\nadd_subdirectory(inner)\n"
            )
            shutil.copy(ROOT / "CMakeLists.txt", Path(folder, "inner"))
            cmake = os.environ["CMAKE"]
            subprocess.run([cmake, "-B", "build", "-DNQUEENS_CUDA=OFF"], cwd=folder, check=True, capture_output=True)

            def check(layer):
                words = [cmake, "--build", "build", "--target", f"nqueens_{layer}_includes"]
                return subprocess.run(words, cwd=folder, check=False, capture_output=True, text=True)

            for layer, file, header in (
                ("run", "src/run/count.cpp", "audit/verify.hpp"),
                ("kernels", "kernels/split/kernel.cu", "methods/split/plan.hpp"),
                ("core", "src/core/mask.hpp", "core/../run/devices.hpp"),
            ):
                self.assertEqual(check(layer).returncode, 0)
                with Path(folder, "inner", file).open("a") as source:
                    source.write(f'#include "{header}"\n')
                refusal = check(layer)
                self.assertNotEqual(refusal.returncode, 0)
                self.assertIn(header, refusal.stderr)
