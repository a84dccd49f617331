"""The built-in proposer, which needs no model: it compares what stays and what changes across a site's pages."""
