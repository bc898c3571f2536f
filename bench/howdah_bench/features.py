"""A race for each feature that the headline races leave out. No peer should win one."""

from dataclasses import replace
from shlex import quote

from . import answers, data
from .contenders import (
    HOWDAH,
    LIMIT,
    Contender,
    Target,
    howdah_run,
    limit,
    pipeline,
    shell,
    sort_command,
)
from .races import COUNT_C, Race, wordcount

AHEAD = Target()
NEAR_PLAIN_TEXT = Target(1 / 2, (LIMIT,))
"""For a format that no peer reads."""

CODECS = {
    "gzip": ("GzipCodec", "gz", "pigz"),
    "deflate": ("DefaultCodec", "deflate", "pigz -z"),
    "bzip2": ("BZip2Codec", "bz2", "lbzip2"),
    "zstd": ("ZStandardCodec", "zst", "zstd -T0"),
    "snappy": ("SnappyCodec", "snappy", ""),
    "lz4": ("Lz4Codec", "lz4", ""),
}
"""Each codec's class, its suffix, and the quickest common program that knows its framing."""

COMPRESS = "-D mapreduce.output.fileoutputformat.compress"
TOTAL = quote("awk '{ n += $1 } END { print n }'")
COUNT_LINES = f"-mapper 'wc -l' -reducer {TOTAL}"
NAMES = "sed -n 's/.*\\([0-9]\\{6\\}\\.txt\\).*/\\1/p'"
"""Picks the names of the files out of any listing."""
UNPACK = 'howdah hadoop fs -text "file://$OUT/part-*" > text && rm -r "$OUT" && mv text "$OUT"'


def _streaming(options: str, source: str = "$IN", output: str = "$OUT") -> str:
    return f'howdah hadoop streaming -input "file://{source}" -output "file://{output}" {options}'


def _hadoop_door(options: str, target: Target = AHEAD, source: str = "$IN") -> Contender:
    return Contender(HOWDAH, "howdah hadoop streaming", _streaming(options, source), target)


def _run(flags: str, target: Target = AHEAD, label: str = "howdah run") -> Contender:
    return Contender(HOWDAH, label, f"howdah run {flags}", target)


def _packing(codec: str, output: str) -> str:
    """The flags that copy the input into one compressed file."""
    name = f"org.apache.hadoop.io.compress.{CODECS[codec][0]}"
    return (
        f'{COMPRESS}=true {COMPRESS}.codec={name} --map cat --maps 1 --reducers 0 -o {output} "$IN"'
    )


def _reading(codec: str) -> Race:
    _, suffix, program = CODECS[codec]
    count = f"--map 'wc -l' --reduce {TOTAL}"
    if program:
        pack = f'mkdir packed && {program} < "$IN" > packed/prose.{suffix}'
        peer = shell(program, f'{program} -dc < packed/* | wc -l > "$OUT"', program.split()[0])
        rows = [replace(_run(f'{count} packed > "$OUT"'), skipped=peer.skipped), peer]
    else:
        pack = f"howdah run {_packing(codec, 'packed')}"
        plain = limit("plain text in one map", f'howdah run {count} --maps 1 "$IN" > "$OUT"')
        rows = [_run(f'{count} packed > "$OUT"', NEAR_PLAIN_TEXT), plain]
    rows = [replace(row, before=pack) for row in rows]
    return Race(f"read-{codec}", f"count the lines of a {codec} file", data.PROSE_200MB, rows)


def _writing(codec: str) -> Race:
    program = CODECS[codec][2]
    ours = replace(
        _run(_packing(codec, '"$OUT"'), AHEAD if program else NEAR_PLAIN_TEXT), after=UNPACK
    )
    rival = limit("plain text", 'howdah run --map cat --maps 1 --reducers 0 -o "$OUT" "$IN"')
    if program:
        rival = shell(program, f'{program} < "$IN" > packed', program.split()[0])
        rival = replace(rival, after=f'{program} -dc < packed > "$OUT"')
    return Race(f"write-{codec}", f"write one {codec} file", data.PROSE_200MB, [ours, rival])


def _format(name: str, options: str, pack: str = "") -> Race:
    """Counts the records of a table in some format. `pack` writes it, if it is not text."""
    ours = _hadoop_door(
        f"{options} {COUNT_LINES}", NEAR_PLAIN_TEXT, "$PWD/packed" if pack else "$IN"
    )
    if pack:
        ours = replace(
            ours, before=_streaming(f"{pack} -mapper cat -reducer NONE", output="$PWD/packed")
        )
    plain = limit("plain text", _streaming(COUNT_LINES))
    return Race(
        f"read-{name}", f"count the records of a table as {name}", data.TABLE, [ours, plain]
    )


def _sequence_file(kind: str) -> list[Race]:
    write = f"-outputformat SequenceFileOutputFormat {COMPRESS}.type={kind.upper()}"
    write += f" {COMPRESS}={str(kind != 'none').lower()}"
    copy = "-mapper cat -reducer NONE"
    plain = _streaming(copy if kind == "none" else f"{COMPRESS}=true {copy}")
    ours = replace(_hadoop_door(f"{write} {copy}", NEAR_PLAIN_TEXT), after=UNPACK)
    title = f"write a table as SequenceFiles, compression {kind}"
    rows = [ours, limit("text with the same codec", plain)]
    return [
        Race(f"write-sequence-{kind}", title, data.TABLE, rows),
        _format(f"sequence-{kind}", "-inputformat SequenceFileInputFormat", write),
    ]


def _key_fields(name: str, keys: str) -> Race:
    options = (
        "-D stream.num.map.output.key.fields=3"
        " -D mapreduce.job.output.key.comparator.class=KeyFieldBasedComparator"
        f" -D 'mapreduce.partition.keycomparator.options={keys}' -mapper cat -reducer cat"
    )
    peer = shell("sort", f"""{sort_command()} -s -t $'\\t' {keys} "$IN" > "$OUT" """)
    # A key of all three fields leaves an empty value, after a tab.
    trim = """sed -i 's/\\t$//' "$OUT"/part-*"""
    rows = [replace(_hadoop_door(options), after=trim), peer]
    return Race(f"fields-{name}", f"sort a table by {keys}", data.TABLE, rows, answers.in_order)


def _aggregate(function: str, in_awk: str) -> Race:
    mapper = quote(f"""awk '{{ print "{function}:" $1 "\\t" $2 }}'""")
    script = quote(f'{{ {in_awk} }} END {{ for (key in n) printf "%s\\t%.0f\\n", key, n[key] }}')
    rows = [
        _hadoop_door(f"-mapper {mapper} -reducer aggregate"),
        shell("awk", f'awk {script} "$IN" > "$OUT"'),
    ]
    return Race(f"aggregate-{function}", f"{function} over a table", data.TABLE, rows)


def _fs(name: str, arguments: str, peer: str, reset: str = "", shown: str = NAMES) -> Race:
    """A command on the folder `many`. Its answer is what it prints and the files that it leaves."""
    rows = []
    for row, root in (
        (
            Contender(HOWDAH, "howdah hadoop fs", f"howdah hadoop fs {arguments}", AHEAD),
            "$HOWDAH_HOME/store",
        ),
        (shell(peer.replace(EACH_FILE, "xargs"), peer), "$PWD"),
    ):
        left = f"""find "{root}" -type f -name '*.txt' -printf '%P %s %m\\n'"""
        rows.append(
            replace(
                row,
                command=f"{row.command} > printed",
                before=f'mkdir -p "{root}" && cp -r "$IN" "{root}/many"',
                reset=reset and f'cd "{root}" && {reset}',
                after=f'{{ echo {name}; {shown} < printed; {left}; }} > "$OUT"',
            )
        )
    return Race(f"many-{name}", f"fs {arguments}, 100,000 files", data.MANY_FILES, rows)


def _piped(name: str, title: str, flags: str, peer: str) -> Race:
    rows = [_run(f'{flags} "$IN" > "$OUT"'), shell("shell pipeline", f'({peer}) < "$IN" > "$OUT"')]
    return Race(name, title, data.PROSE_200MB, rows)


REPORTING = """awk '{ print "reporter:counter:rows,seen,1" > "/dev/stderr"; print $1 }'"""
EACH_FILE = "printf '%s\\n' many/* | xargs"
NO_COPY = "rm -rf copy"
FRESH = 'rm -rf many copy && cp -r "$IN" many && mkdir copy'
STANDARD_INPUT = "--map count_map --reduce count_reduce"

# fmt: off
FEATURES = (
    *map(_reading, CODECS),
    *map(_writing, CODECS),
    *(race for kind in ("none", "record", "block") for race in _sequence_file(kind)),
    _format("key-value", "-inputformat KeyValueTextInputFormat"),
    _format("n-lines", "-inputformat NLineInputFormat"
            " -D mapreduce.input.lineinputformat.linespermap=500000"),
    Race("typed-bytes", "a table through typed bytes and back", data.TABLE, [
        _hadoop_door("-inputformat KeyValueTextInputFormat -io typedbytes -mapper 'cat -'"
                     " -reducer 'cat -'", NEAR_PLAIN_TEXT),
        limit("as text", _streaming("-mapper 'cat -' -reducer 'cat -'"))]),

    _key_fields("text", "-k3,3 -k1,1"),
    _key_fields("numbers", "-k1,1 -k2,2nr"),
    _aggregate("LongValueSum", "n[$1] += $2"),
    _aggregate("UniqValueCount", "n[$1] += !seen[$1, $2]++"),
    Race("combiner", "word count in C with a combiner", data.PROSE_200MB, [
        howdah_run(COUNT_C, AHEAD, flags=" --combine count_reduce"), pipeline(COUNT_C)]),
    _piped("map-only", "a filter alone", "--map 'tr a-z A-Z' --reducers 0", "tr a-z A-Z"),
    _piped("counters", "a counter for each record", f"--map {quote(REPORTING)} --reducers 0",
           f"{REPORTING} 2> >(cat > /dev/null)"),
    Race("standard-input", "word count in C, from a pipe", data.PROSE_200MB, [
        replace(_run(""), command=f'cat "$IN" | howdah run {STANDARD_INPUT} > "$OUT"'),
        pipeline(COUNT_C)]),
    Race("many-wordcount", "word count, 100,000 files", data.MANY_FILES, wordcount(AHEAD)),

    _fs("ls", "-ls /many", "ls -l many"),
    _fs("ls-r", "-ls -R /many", "ls -lR many"),
    _fs("find", "-find /many -name '*7.txt'", "find many -name '*7.txt'"),
    _fs("du", "-du /many", "du -ab many"),
    _fs("count", "-count /many", "du -sb many"),
    _fs("stat", "-stat '%n %b' '/many/*'", f"{EACH_FILE} stat -c '%n %s'"),
    _fs("cat", "-cat '/many/*'", f"{EACH_FILE} cat", shown="cat"),
    _fs("text", "-text '/many/*'", f"{EACH_FILE} cat", shown="cat"),
    _fs("getmerge", "-getmerge /many merged", f"({EACH_FILE} cat > merged)", shown="cat merged"),
    _fs("put", '-put "$IN" /copy', 'cp -r "$IN" copy', NO_COPY),
    _fs("get", '-get /many "$HOWDAH_HOME/store/copy"', "cp -r many copy", NO_COPY),
    _fs("cp", "-cp /many /copy", "cp -r many copy", NO_COPY),
    _fs("cp-each", "-cp '/many/*' /copy", f"{EACH_FILE} cp -t copy", f"{NO_COPY} && mkdir copy"),
    _fs("mv", "-mv '/many/*' /copy", f"{EACH_FILE} mv -t copy", FRESH),
    _fs("chmod", "-chmod -R 750 /many", "chmod -R 750 many"),
    _fs("touch", "-touch '/many/*'", f"{EACH_FILE} touch"),
    _fs("rm", "-rm -r /many", "rm -r many", FRESH),
    _fs("rm-each", "-rm '/many/*'", f"{EACH_FILE} rm -v", FRESH),
)
# fmt: on
