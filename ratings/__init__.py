"""Ratings, the leaderboard, head-to-head records and reviews. docs/results.md describes them."""
