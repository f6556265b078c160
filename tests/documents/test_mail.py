from documents.samples import PIXEL, email, outline, read, word_file

FIELDS = ["From: Zoë <zoe@example.org>", "To: bob@example.org", "Date: Tue, 05 Mar 2024 09:00:00 +0000"]


def test_a_message_gives_one_version_of_its_text():
    message = email("Grüße aus Köln", "Hay is dry.")
    message.add_alternative("<p>Hay is <b>very</b> dry.</p>", subtype="html")
    document = read(message.as_bytes(), "saved")
    assert document.title == "Grüße aus Köln"
    assert outline(document) == ["# Grüße aus Köln", FIELDS, "Hay is very dry."]


def test_attachments_are_read_or_named():
    message = email("Files", "See these.")
    message.add_attachment(word_file("Ten bales."), "application", "octet-stream", filename="Größe.docx")
    message.add_attachment(PIXEL, "image", "gif", filename="photo.gif")
    message.add_attachment(email("Earlier", "Rain."))
    document = read(message.as_bytes(), "a.eml")
    assert outline(document)[2:] == [
        *("See these.", "## Attachment: Größe.docx", "Ten bales."),
        *("## Earlier", FIELDS, "Rain."),
    ]
    (warning,) = document.warnings
    assert "photo.gif" in warning
    assert "image" in warning


def test_a_mailbox_holds_many_messages():
    separator = b"From zoe@example.org Tue Mar  5 09:00:00 2024\n"
    messages = [email("One", ">From here on.\n\nFrom 9 we rest."), email("Two", "Bye.")]
    document = read(b"\n".join(separator + message.as_bytes() for message in messages), "Inbox")
    assert outline(document) == ["# One", FIELDS, "From here on.", "From 9 we rest.", "# Two", FIELDS, "Bye."]


def test_malformed_headers_and_charsets_still_read():
    data = b"Subject: Die T\xfcr ist zu =?x?b?!?=\nFrom: <<a@\n"
    data += b"Content-Type: text/plain; charset=nonsense\n\nLe caf\xe9 ouvre \xe0 sept heures."
    heading, fields, body = outline(read(data, "a.eml"))
    assert heading.startswith("# Die Tür ist zu")
    assert (fields, body) == (["From: <<a@"], "Le café ouvre à sept heures.")
