"""Two steps for mrjob: count the words, then rank them by a secondary sort."""

from collections.abc import Iterator

from mrjob.job import MRJob  # type: ignore[import-untyped]
from mrjob.step import MRStep  # type: ignore[import-untyped]


class TopWords(MRJob):  # type: ignore[misc]
    SORT_VALUES = True

    def steps(self) -> list[MRStep]:
        return [
            MRStep(mapper=self.split, combiner=self.add, reducer=self.total),
            MRStep(reducer=self.rank),
        ]

    def split(self, _: None, line: str) -> Iterator[tuple[str, int]]:
        if line == "poison":
            raise ValueError("cannot digest this line")
        self.increment_counter("Text", "Lines")
        for word in line.split():
            yield word, 1

    def add(self, word: str, counts: Iterator[int]) -> Iterator[tuple[str, int]]:
        yield word, sum(counts)

    def total(self, word: str, counts: Iterator[int]) -> Iterator[tuple[None, tuple[int, str]]]:
        yield None, (sum(counts), word)

    def rank(self, _: None, totals: Iterator[tuple[int, str]]) -> Iterator[tuple[str, int]]:
        for count, word in totals:
            self.increment_counter("Text", "Words")
            yield word, count


if __name__ == "__main__":
    TopWords.run()
