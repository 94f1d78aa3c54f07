"""The ledger format as docs/formats.md specifies it, written without the program's code."""

import hashlib
from dataclasses import dataclass
from pathlib import Path


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:12]


@dataclass
class LedgerFile:
    path: Path
    header: dict[str, str]
    values: dict[int, int]

    @classmethod
    def read(cls, path: Path) -> "LedgerFile":
        head, _, tail = path.read_text().partition("\ncheck ")
        check, *records = tail.splitlines()
        assert check == checksum(head + "\n")
        values = {}
        for body, _, stated in (record.rpartition(" ") for record in records):
            if stated == checksum(f"{check} {body}"):
                unit, value, _ = body.split()
                values[int(unit)] = int(value)
        return cls(path, dict(line.split(" ", 1) for line in head.splitlines()), values)

    def write(self) -> None:
        head = "".join(f"{key} {value}\n" for key, value in self.header.items())
        check = checksum(head)
        bodies = (f"{unit} {value} 1" for unit, value in self.values.items())
        records = "".join(f"{body} {checksum(f'{check} {body}')}\n" for body in bodies)
        self.path.write_text(f"{head}check {check}\n{records}", errors="surrogateescape")


def read_run(folder: Path) -> list[LedgerFile]:
    return [LedgerFile.read(path) for path in sorted(folder.glob("*.ledger"))]


def saved_units(folder: Path) -> list[int]:
    """With a unit as often as it was saved."""
    return sorted(unit for file in read_run(folder) for unit in file.values)


def falsify(folder: Path, excess: int = 8) -> int:
    """Adds to a value, by default so that it passes the customary checks. Returns its unit."""
    file = read_run(folder)[0]
    unit = max(file.values, key=lambda unit: file.values[unit])
    file.values[unit] += excess
    file.header["device"] = "Faulty Card"
    file.write()
    return unit
