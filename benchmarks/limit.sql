-- A move's SQL and nothing else, on the service's own tables. pgbench runs it prepared.
\set n random(0, :games - 1)
\set seat random(0, 3)
\set who (:n * 4 + :seat) % :players
SELECT p.id AS player, p.username, p.is_active, t.scopes
FROM players_token t JOIN players_player p ON p.id = t.player_id
WHERE t.digest = encode(sha256(('token-of-player-' || :who)::bytea), 'hex') \gset
BEGIN;
SELECT * FROM games_game WHERE id = md5('game ' || :n)::uuid FOR NO KEY UPDATE \gset game_
SELECT * FROM games_hand WHERE game_id = :game_id ORDER BY seat;
UPDATE games_game
SET version = version + 1, revision = revision + 1, total = (total + 1) % 22, turn_seat = :seat,
    turn_started_at = now(), clock_since = now(), deadline = now() + interval '1 day',
    remind_at = now() + interval '18 hours', discards = '{1,2,3,skip}'
WHERE id = :game_id;
UPDATE games_hand SET cards = '{0,1,2,pass,total21}', last_play = :game_version
WHERE game_id = :game_id AND seat = :seat;
INSERT INTO games_move (game_id, number, kind, seat, card, "by", at, deadline, took, events)
VALUES (:game_id, :game_version + 1, 'play', :seat, '3', 'player', now(), now(), 1,
    '[{"type": "card_played", "seat": 0, "card": "3", "total": 9}, {"type": "turn_started", "seat": 1}]');
WITH feed AS (UPDATE games_feed SET last = last + 1 WHERE player_id = :player RETURNING last)
INSERT INTO games_notice (player_id, number, type, game_id, version, deadline, at, to_send)
SELECT :player, last, 'your_turn', :game_id, :game_version + 1, now(), now(), false FROM feed;
COMMIT;
