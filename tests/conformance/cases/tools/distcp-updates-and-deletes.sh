# -update copies what is missing or differs, even at one length, and so resumes a copy.
mkdir -p tree/sub
echo same >tree/same && echo old >tree/edited && echo gone >tree/sub/gone
logged hadoop distcp "file://$PWD/tree" "$D/out"
echo new >tree/edited && echo added >tree/added && rm -r tree/sub
logged hadoop distcp -update -skipcrccheck "file://$PWD/tree" "$D/out"
counter 'Files Copied' 'Files Skipped'
logged hadoop distcp -update -delete "file://$PWD/tree" "$D/out"
counter 'Files Copied' 'Files Skipped'
logged hadoop distcp -overwrite "file://$PWD/tree" "$D/out"
counter 'Files Copied'
logged hadoop distcp -delete "file://$PWD/tree" "$D/out"
logged hadoop distcp -update -delete "$D/out" "$D" && said overlap
show
