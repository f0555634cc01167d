"""Speed and quality benchmarks. They read real data from the directory in `CONSENSUM_DATA`."""
