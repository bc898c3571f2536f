# Whatever an archive names, unpacking it changes nothing outside its folder.
mkdir outside
echo kept >outside/file
chmod 600 outside/file
python3 - "$PWD/outside" <<'END'
import io, sys, tarfile, zipfile

outside = sys.argv[1]
up = "../" * 20 + outside[1:]
# Each entry is a name, and the target if it is a link.
ARCHIVES = {
    "up": [(f"{up}/new", None)],
    "absolute": [(f"{outside}/new", None)],
    "through-link": [("link", outside), ("link/new", None)],
    "over-link": [("link", f"{outside}/file"), ("./link", None)],
}
for name, entries in ARCHIVES.items():
    with tarfile.open(f"{name}.tar", "w") as tar, zipfile.ZipFile(f"{name}.zip", "w") as zip:
        for path, target in entries:
            entry, zipped = tarfile.TarInfo(path), zipfile.ZipInfo(path)
            if target:
                entry.type, entry.linkname = tarfile.SYMTYPE, target
                zipped.external_attr = 0o120777 << 16
            tar.addfile(entry, io.BytesIO())
            zip.writestr(zipped, target or "")
with tarfile.open("hard-link.tar", "w") as tar:
    entry = tarfile.TarInfo("link")
    entry.type, entry.linkname = tarfile.LNKTYPE, f"{outside}/file"
    tar.addfile(entry)
END
echo line >in.txt
put in.txt
for archive in *.tar *.zip; do
  stream -archives "$archive#kit" -input "$D/in" -output "$D/out-$archive" -mapper cat >/dev/null
  echo "$archive: $(ls outside) $(cat outside/file) $(find outside/file -perm 600)"
done
