"""What several layers need of the operating system and the network: files, threads, proxies."""
