"""An update as one CUDA graph. A recurrent model has a thousand tiny kernels, each slower to launch than to run."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

WARM_UP = 2  # calls before the capture, in which the libraries set up their handles and workspaces


class GraphedUpdate:
    """Runs `update` on batches of one shape, by replaying its kernels. The next call overwrites the result."""

    def __init__(self, update: Callable[[Tensor], Tensor]) -> None:
        self._update = update
        self._calls = 0
        self._stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        self._graph = torch.cuda.CUDAGraph()

    def __call__(self, batch: Tensor) -> Tensor:
        self._calls += 1
        if self._calls <= WARM_UP:
            self._stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self._stream):
                result = self._update(batch)
            torch.cuda.current_stream().wait_stream(self._stream)
            return result
        if self._calls == WARM_UP + 1:
            self._batch = batch.clone()
            with torch.cuda.graph(self._graph, stream=self._stream):  # records the kernels without running them
                self._result = self._update(self._batch)
        self._batch.copy_(batch)
        self._graph.replay()
        return self._result
