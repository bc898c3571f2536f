mkdir mine && echo precious >mine/reducer.py
howdah new python mine 2>&1; echo "exit $?"
ls mine && cat mine/reducer.py

echo "== not through a dangling link either"
mkdir linked && ln -s ../elsewhere linked/run.sh
howdah new shell linked 2>&1; ls

echo "== other files are no obstacle"
howdah new shell mine 2>&1; ls mine

echo "== Rust needs a checkout"
howdah new rust job --checkout mine 2>&1; ls
