"""Writing a file or a zip, whole or not at all."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from intentry.core.files import replacing


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # with no date, so that the same export gives the same bytes
            member.external_attr = (0o40755 if name.endswith("/") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
