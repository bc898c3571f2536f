# Each program words its usage as in Hadoop, and prints it to the same stream.
for program in pi bbp distbbp pentomino randomwriter; do
  example $program | sed -n 's/^Usage/stdout: &/p'
  sed -n 's/^Usage/stderr: &/p' job.log
done
