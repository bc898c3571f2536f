# A path that the nodes cannot see, or where they see something else, fails with the reason.
echo one >line && put line
unseen() {
  logged privately "echo mine >private/in; $1"
  said 'cannot see' "$2"
}
unseen 'howdah run --map cat -o "$D/out" private/in' "input file:$PWD/private/in" | sed "s|$PWD||"
echo 'something else' >private/in
unseen 'howdah run --map cat -o "$D/out" private/in' 'something else at that path'
unseen 'howdah run --map cat -o private/out "$D/in"' 'private/out'
unseen 'howdah run --map cat -o "$D/out" -D "howdah.staging.dir=private" "$D/in"' howdah.staging.dir
unseen 'mkdir private/here; cd private/here; howdah run --map cat -o "$D/out" "$D/in"' 'where the commands start'
no_output
ls -A private
