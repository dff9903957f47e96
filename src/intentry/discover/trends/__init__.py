"""The statistics of trends: periods, changes in a share, and groups of requests that are new."""
