# hadoop pipes runs a program that speaks its protocol.
cat >count <<'END'
#!/usr/bin/env python3
import base64, hmac, os, socket, sys
link = socket.create_connection(("127.0.0.1", int(os.environ["mapreduce.pipes.command.port"]
    if "mapreduce.pipes.command.port" in os.environ else os.environ["mapreduce_pipes_command_port"]))).makefile("rwb")
def number():
    first = link.read(1)[0]
    return first if first < 128 else int.from_bytes(link.read(144 - first), "big")
def text(): return link.read(number())
def send(kind, *texts): link.write(bytes([kind]) + b"".join(bytes([len(text)]) + text for text in texts))
key, total = None, 0
def flush():
    if key is not None: send(50, key, b"%d" % total)
while True:
    command = number()
    if command == 10:
        digest, _ = text(), text()
        secret = open(os.environ["hadoop_pipes_shared_secret_location"], "rb").read()
        send(57, base64.b64encode(hmac.digest(secret, digest, "sha1"))); link.flush()
    elif command == 0: number()
    elif command == 1: [text() for _ in range(number())]
    elif command == 2: text(), text()
    elif command == 3: text(), number(), number(); print("mapping", file=sys.stderr, flush=True)
    elif command == 4: text(); [send(50, word, b"1") for word in text().split()]
    elif command == 5: number(), number()
    elif command == 6: flush(); key, total = text(), 0
    elif command == 7: total += int(text())
    else: flush(); send(54); link.flush(); break
END
echo 'to be or' >a; echo 'not to be' >b; put a b
hadoop fs -put count "$D/count"
logged hadoop pipes -D hadoop.pipes.java.recordreader=true -D hadoop.pipes.java.recordwriter=true -D howdah.slots=1 \
  -input "$D/in" -output "$D/out" -program "$D/count"
show
howdah logs | grep -c mapping
