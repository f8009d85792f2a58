"""Copies into an unpacked wheel the licences of the conda packages whose code it holds.

Usage: add_licences.py ENVIRONMENT WHEEL_FOLDER
"""

import json
import shutil
import sys
from pathlib import Path

COMPILED_IN = {"cli11", "fmt", "libboost-headers", "libstdcxx", "nlohmann_json", "pybind11"}


def main(environment: Path, wheel: Path) -> None:
    """Fails if a bundled library has no package, or a package no licence."""
    packages = {record["name"]: record
                for record in (json.loads(path.read_text()) for path in environment.glob("conda-meta/*.json"))}
    owners = {Path(file).name: name for name, record in packages.items() for file in record["files"]}
    bundled = set()
    for library in (wheel / "fedq.libs").iterdir():
        stem, suffix = library.name.split(".", 1)  # auditwheel adds a hash to the stem
        bundled.add(owners[f"{stem.rsplit('-', 1)[0]}.{suffix}"])

    folder = next(wheel.glob("*.dist-info")) / "licenses"
    lines = ["This wheel holds code of these packages, as conda-forge builds them. Each recipe names its source.",
             "Those in fedq.libs are shared libraries, which you may replace with your own builds.", ""]
    for name in sorted(bundled | COMPILED_IN):
        record = packages[name]
        texts = Path(record["extracted_package_dir"], "info")
        shutil.copytree(environment / "share/licenses/libstdc++" if name == "libstdcxx" else texts / "licenses",
                        folder / name)
        recipe = f"https://anaconda.org/conda-forge/{name}"
        lines.append(f"{name}{'' if name == 'libstdcxx' else ' ' + record['version']}: {record['license']}; {recipe}")
    (folder / "NOTICE").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
