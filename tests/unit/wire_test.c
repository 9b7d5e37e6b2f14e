#include "lib/wire/channel.h"
#include "lib/wire/message.h"
#include "tests/unit/suites.h"

static struct channel caller;
static struct channel server;

static void seal_both(void)
{
    struct key_pair caller_keys;
    struct key_pair server_keys;

    caller = server = (struct channel){0};
    key_pair_make(&caller_keys);
    key_pair_make(&server_keys);
    ck_assert(channel_seal(&caller, SPEAKER_CALLER, &caller_keys, server_keys.public));
    ck_assert(channel_seal(&server, SPEAKER_SERVER, &server_keys, caller_keys.public));
}

static GBytes *send_secret(void)
{
    g_autoptr(GBytes) payload = g_bytes_new_static("a secret", 8);

    return channel_pack(&caller, MSG_SUBMIT, 7, payload);
}

/* Tries a copy of the frame, with one bit changed unless `flip` is negative. */
static bool opens(struct channel *channel, GBytes *sent, int flip)
{
    g_autofree uint8_t *bytes = g_memdup2(g_bytes_get_data(sent, NULL), g_bytes_get_size(sent));
    struct frame frame;

    if (flip >= 0)
        bytes[flip] ^= 1;
    return channel_unpack(channel, bytes, &frame) && frame.type == MSG_SUBMIT && frame.id == 7
        && frame.payload.size == 8 && memcmp(frame.payload.data, "a secret", 8) == 0;
}

START_TEST(a_sealed_frame_hides_its_payload_and_opens_once)
{
    g_autoptr(GBytes) sent = send_secret();

    ck_assert_ptr_null(memmem(g_bytes_get_data(sent, NULL), g_bytes_get_size(sent), "secret", 6));
    ck_assert(opens(&server, sent, -1));
    ck_assert(!opens(&server, sent, -1));
}

START_TEST(a_changed_reordered_or_reflected_frame_does_not_open)
{
    g_autoptr(GBytes) first = send_secret();
    g_autoptr(GBytes) second = send_secret();
    struct channel fresh = server;

    for (int at = FRAME_PREFIX_SIZE; at < (int)g_bytes_get_size(first); at++, fresh = server)
        ck_assert(!opens(&fresh, first, at));
    ck_assert(!opens(&fresh, second, -1));
    ck_assert(!opens(&caller, first, -1));
}

static GBytes *sample_request(void)
{
    g_auto(Attrs) options = {0};

    attrs_set(&options, "holds", "u");
    return message_encode(MSG_HOLD, "t", &(struct job_args){"7.h", options}, NULL);
}

START_TEST(the_encoding_of_version_1_stays_as_it_is)
{
    static const char expected[] = "\0\0\0\1t\0\0\0"
                                   "\0\0\0\0037.h\0"
                                   "\0\0\0\1"
                                   "\0\0\0\5holds\0\0\0"
                                   "\0\0\0\1u\0\0\0";
    g_autoptr(GBytes) payload = sample_request();

    ck_assert_uint_eq(g_bytes_get_size(payload), sizeof expected - 1);
    ck_assert_mem_eq(g_bytes_get_data(payload, NULL), expected, sizeof expected - 1);
}

START_TEST(a_request_that_is_cut_short_or_claims_too_much_is_refused)
{
    g_autoptr(GBytes) payload = sample_request();
    const guint8 *arguments = (const guint8 *)g_bytes_get_data(payload, NULL) + 8;
    size_t whole = g_bytes_get_size(payload) - 8;
    struct job_args decoded;

    for (size_t size = 0; size <= whole; size++) {
        ck_assert_int_eq(
            codec_read_last(&(struct reader){arguments, size}, CODEC(job_args), &decoded),
            size == whole);
        codec_clear(CODEC(job_args), &decoded);
    }
    for (size_t i = 0, lengths[] = {0, 8, 12, 24}; i < G_N_ELEMENTS(lengths); i++) {
        g_autofree guint8 *copy = g_memdup2(arguments, whole);

        memset(copy + lengths[i], 0xff, 4);
        ck_assert(!codec_read(&(struct reader){copy, whole}, CODEC(job_args), &decoded));
    }
}

TCase *wire_tests(void)
{
    TCase *tests = tcase_create("wire");

    tcase_add_checked_fixture(tests, seal_both, NULL);
    tcase_add_test(tests, a_sealed_frame_hides_its_payload_and_opens_once);
    tcase_add_test(tests, a_changed_reordered_or_reflected_frame_does_not_open);
    tcase_add_test(tests, the_encoding_of_version_1_stays_as_it_is);
    tcase_add_test(tests, a_request_that_is_cut_short_or_claims_too_much_is_refused);
    return tests;
}
