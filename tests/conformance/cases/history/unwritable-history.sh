# A history that cannot be written costs one warning, and the job goes on.
export HOWDAH_HOME=$PWD/data
mkdir data
touch data/history
echo row | howdah run --map cat 2>job.log
echo "exit $?"
grep -c . job.log
said 'cannot be recorded' data/history
