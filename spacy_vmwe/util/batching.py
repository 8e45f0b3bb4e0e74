"""Grouping a stream by size."""

from collections.abc import Callable, Iterable, Iterator


def batch_by_size[T](items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Yield lists of `items`, each as soon as the sum of `size(item)` reaches `limit`."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
