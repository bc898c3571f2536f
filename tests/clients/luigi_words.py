"""Tasks for luigi: two jobs in a row, a job that never ends, and its HDFS client."""

import time
from collections.abc import Iterator
from pathlib import Path

import luigi  # type: ignore[import-untyped]
from luigi.contrib import hadoop, hdfs  # type: ignore[import-untyped]


class Text(luigi.Task):  # type: ignore[misc]
    def output(self) -> hdfs.HdfsTarget:
        return hdfs.HdfsTarget("/words/text")

    def run(self) -> None:
        with self.output().open("w") as text:
            text.write("b a b\nc b a\n")


class Count(hadoop.JobTask):  # type: ignore[misc]
    n_reduce_tasks = 3

    def requires(self) -> Text:
        return Text()

    def output(self) -> hdfs.HdfsTarget:
        return hdfs.HdfsTarget("/words/counts", format=hdfs.PlainDir)

    def mapper(self, line: str) -> Iterator[tuple[str, int]]:
        self.incr_counter("Text", "Lines", 1)
        for word in line.split():
            yield word, 1

    def reducer(self, word: str, counts: Iterator[int]) -> Iterator[tuple[str, int]]:
        yield word, sum(counts)

    combiner = reducer


class Total(hadoop.JobTask):  # type: ignore[misc]
    def requires(self) -> Count:
        return Count()

    def output(self) -> hdfs.HdfsTarget:
        return hdfs.HdfsTarget("/words/total", format=hdfs.PlainDir)

    def mapper(self, line: str) -> Iterator[tuple[str, int]]:
        yield "words", int(line.split()[1])

    def reducer(self, key: str, counts: Iterator[int]) -> Iterator[tuple[str, int]]:
        yield key, sum(counts)


class Stuck(hadoop.JobTask):  # type: ignore[misc]
    pipe = luigi.Parameter()

    def requires(self) -> Text:
        return Text()

    def output(self) -> hdfs.HdfsTarget:
        return hdfs.HdfsTarget("/words/never")

    def mapper(self, _: str) -> None:
        with Path(self.pipe).open("w") as pipe:
            print("running", file=pipe, flush=True)
            time.sleep(300)


def use_client() -> None:
    client = hdfs.HdfsClient()
    with Total().output().open() as total:
        print(total.read().decode(), end="")
    client.mkdir("/spare/deep")
    client.put("luigi.cfg", "/spare/deep/one")
    client.copy("/spare/deep/one", "/spare/two")
    client.move("/spare/two", "/spare/new/three")
    client.touchz("/spare/empty")
    client.chmod("/spare", "750", recursive=True)
    print(*client.listdir("/spare", recursive=True, ignore_directories=True))
    print(*client.listdir("/spare/empty", include_size=True, include_type=True))
    count = client.count("/spare")
    print(count["dir_count"], count["file_count"])
    client.get("/spare/new/three", "back.cfg")
    print(Path("back.cfg").read_text() == Path("luigi.cfg").read_text())
    client.getmerge("/words/counts", "merged.txt")
    print(sorted(Path("merged.txt").read_text().splitlines()))
    client.remove("/spare", skip_trash=True)
    print(client.exists("/spare"), client.exists("/words"))


if __name__ == "__main__":
    use_client()
