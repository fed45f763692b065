"""Times whole processes, in turns. `python -m benchmarks --help` lists the comparisons."""
