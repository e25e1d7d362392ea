from kombu import Connection

from tests.support import together

SENDERS, EACH = 3, 300


def test_messages_that_are_read_while_being_written_arrive_whole_and_once(
    transactional_db, tmp_path
):
    options = dict.fromkeys(("data_folder_in", "data_folder_out"), str(tmp_path))
    received = []

    def channel():
        transport = "core.file_transport:Transport"
        return Connection(transport=transport, transport_options=options).default_channel

    def send():
        own = channel()
        for number in range(EACH):
            own.basic_publish(own.prepare_message(f"{number:50000}"), "", "clock")

    def receive():
        own = channel()
        for _ in range(1_000_000):
            if len(received) == SENDERS * EACH:
                return
            if message := own.basic_get("clock", no_ack=True):
                received.append(int(message.body))

    (tmp_path / "0_emptied_by_a_power_cut.clock.msg").touch()
    together(*[send] * SENDERS, receive, receive)
    assert sorted(received) == sorted([*range(EACH)] * SENDERS)
    assert list(tmp_path.iterdir()) == []
