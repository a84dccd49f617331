"""The library's archive as the lots that `sync.archive` carries, and the union of two devices' copies of a work."""
