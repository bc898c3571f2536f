# Callers on the job's port that lack its secret get nothing, and keep no agent out. It needs python3.
word_count
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
count -D "howdah.cluster.address=127.0.0.1:$port" -D mapreduce.job.running.map.limit=1 -D mapreduce.job.running.reduce.limit=1
eventually test -s started/000000_0
cat >strangers.py <<'END'
import hmac, os, socket, sys

def call():
    return socket.create_connection(("127.0.0.1", int(sys.argv[1])))

def answer(connection):
    try:
        return connection.recv(100)
    except ConnectionResetError:
        return b""

nonce = os.urandom(32)
for greeting in nonce + hmac.digest(b"a wrong secret", nonce, "sha256"), b"GET / HTTP/1.1\r\n" * 9:
    connection = call()
    connection.sendall(greeting)
    print(answer(connection))
idle = [call() for _ in range(200)]
print(answer(idle[0]), flush=True)
sys.stdin.read()
END
coproc python3 strangers.py "$port"
head -n 3 <&"${COPROC[0]}"
# The agent that replaces this one has to get past them.
kill -KILL "$(cut -d ' ' -f 2 started/000000_0)"
finish
same_as_local
