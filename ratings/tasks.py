from core.broker import task
from ratings.rater import update_ratings
from ratings.reviewer import compute_reviews

task("rate", one_at_a_time=True)(update_ratings)
task("review", one_at_a_time=True)(compute_reviews)
