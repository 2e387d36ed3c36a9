/* libtessera: hold a Tessera card in a C or C++ program. To write an applet, include tessera.h instead.
 *
 *     cc test.c $(pkg-config --cflags --libs libtessera)
 *
 * Rules that hold throughout:
 *  - A function returns null if it has worked, and otherwise an error. A card's refusal is a status word, and no error.
 *  - An error, and any text or bytes that a function points to, are the library's. They are good until the same thread
 *    next calls a function that returns an error or points to something, so copy what you keep.
 *  - The library keeps no pointer that it is given, but for functions and a scenario's context.
 *  - A handle is no address. One that is null, freed or of another kind gives an error, and so does a null pointer
 * where something is needed. Text is UTF-8, and an AID is text in hex.
 *  - A struct with a `size` grows only at its end. Zero it, and set `size` to its sizeof.
 *  - Any thread may use any handle. Cards share no state, and each runs one command at a time.
 */
#ifndef LIBTESSERA_H
#define LIBTESSERA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A bool. The library reads its whole byte, and takes any but zero as true, since some bindings pass true as FF. */
#ifdef __swift__
typedef uint8_t tessera_bool;
#else
typedef bool tessera_bool;
#endif

typedef struct tessera_card tessera_card;
typedef struct tessera_snapshot tessera_snapshot;
typedef struct tessera_tears tessera_tears;
typedef struct tessera_coverage tessera_coverage;
typedef struct tessera_stopwatch tessera_stopwatch;
typedef struct tessera_check tessera_check;
struct tessera_plugin;

typedef struct tessera_error {
  uint32_t size;
  uint32_t status;     /* The status word that a card gave for it, or 0. */
  const char *code;    /* For programs to compare, such as "powerLost" or "invalidInput". Later releases add some. */
  const char *detail;  /* What was wrong, where the code covers several causes, such as "notFound"; or "". */
  const char *message; /* A sentence for people. Its wording may change. */
} tessera_error;

/* Such as "1.1.0". It is good for the life of the process. */
const char *tessera_version(void);

/* ---- Making a card ---- */

#define TESSERA_CARD_SEEDED 0x01U      /* `seed` is set. Without this one is drawn, or an image keeps its own. */
#define TESSERA_CARD_CONTACTLESS 0x02U /* Start on the contactless interface. */
#define TESSERA_CARD_ISOLATED 0x04U    /* Run shared libraries in sandboxed workers, so that a crash is only 6F00. */
#define TESSERA_CARD_NO_SANDBOX 0x08U  /* With ISOLATED, on a system that cannot set the sandbox up. */
#define TESSERA_CARD_TRACED 0x10U      /* Start a trace before anything is installed. */
#define TESSERA_CARD_TIMED 0x20U       /* As tessera_card_start_timing does. */
#define TESSERA_CARD_CRASH_FAILS                                                                                       \
  0x40U /* A call in which an isolated plugin crashes gives the error "pluginCrashed".                                 \
         */

/* All but `size` may be zero. Each list ends with a null pointer. */
typedef struct tessera_card_options {
  uint32_t size;
  uint32_t flags;
  uint64_t seed;
  const char *profile; /* "standard", "t0", "strict", a real chip, or the path of a profile or a JCAlgTest result. */
  const char *atr;     /* In hex. */
  const char *uid;     /* In hex: 4, 7 or 10 bytes. */
  /* A card image to open, which then gets every change. Of `load`, only what it lacks is installed. */
  const char *image;
  const char *const *load;      /* Samples, or the paths of plugins, CAP files and products. */
  const char *const *variables; /* For the products, each as NAME=VALUE. */
  /* The tessera_plugin_entry of an applet that is linked into this program. It runs in this process. It takes the place
   * of the one shared library that a product in `load` names, and with no such product it is installed by itself. */
  const struct tessera_plugin *(*entry)(uint32_t host_abi_version);
  /* It counts the card's Java Card code from the first install on, and that of its forks and tears. */
  tessera_coverage *coverage;
} tessera_card_options;

/* `options` may be null, for an empty standard card. */
const tessera_error *tessera_card_new(const tessera_card_options *options, tessera_card **card);
/* Installs more: all of it, or none. The lists are as in the options, and `variables` may be null. */
const tessera_error *tessera_card_load(tessera_card *card, const char *const *load, const char *const *variables);
/* Deletes an instance, and its data. Neither it nor another of its package may be selected. */
const tessera_error *tessera_card_delete(tessera_card *card, const char *aid);
/* An independent card in the same state. It draws the same random bytes, unless `seed` is not null. If the card has a
 * trace, the fork starts one of its own. */
const tessera_error *tessera_card_fork(tessera_card *card, const uint64_t *seed, tessera_card **fork);
/* Writes the card to a new image, and keeps it there from now on. It never overwrites a file. */
const tessera_error *tessera_card_create_image(tessera_card *card, const char *path);
/* Ends the card's workers, and lets go of its image. Null is allowed. */
const tessera_error *tessera_card_free(tessera_card *card);

typedef struct tessera_card_info {
  uint32_t size;
  uint32_t protocols; /* Bit N is set if the ATR declares T=N. */
  uint64_t seed;
  uint64_t write_count;
  uint8_t atr[33]; /* That of the interface in use. */
  uint8_t atr_length;
  uint8_t uid[10];
  uint8_t uid_length;
  bool is_contactless;
  bool is_present;
  uint8_t reserved;
  uint64_t uptime; /* The card's time, in microseconds. */
} tessera_card_info;

/* Fills as much as `info->size` has room for. */
const tessera_error *tessera_card_describe(tessera_card *card, tessera_card_info *info);

/* ---- Commands. The card is in a reader, which answers class FF itself ---- */

/* The longest reply, with its status word. */
#define TESSERA_REPLY_MAX 65538

/* Sends a command exactly as given, and copies the data and the status word to `reply`. With no reply the code is
 * "powerLost" or "noAnswer". If the reply does not fit, the command has run, and `reply_length` says what it needed. */
const tessera_error *tessera_card_transmit(tessera_card *card, const uint8_t *command, size_t command_length,
                                           uint8_t *reply, size_t reply_capacity, size_t *reply_length);
/* Runs the text of a script, as `tessera run` does. At its first failure the code is "expectationFailed", or
 * "noEstimate" if a budget cannot be checked. What it sets in the reader stays, such as "secure messaging on". */
const tessera_error *tessera_card_expect(tessera_card *card, const char *script);
const tessera_error *tessera_card_reset(tessera_card *card);
/* Chooses the interface for the commands and resets that follow. */
const tessera_error *tessera_card_set_contactless(tessera_card *card, tessera_bool is_contactless);
/* Adds to the card's time, which Java Card applets read with SysTime.uptime. It does not wait. A reset or a loss of
 * power makes the time zero, and a card that is out of the reader counts none. */
const tessera_error *tessera_card_advance_time(tessera_card *card, uint64_t microseconds);

/* ---- Faults ---- */

/* Makes the power fail once, just before or after a coming write. They count from 1, across commands; 0 cancels. */
const tessera_error *tessera_card_cut_power(tessera_card *card, uint32_t write, tessera_bool is_after);
/* Makes one command go wrong: the next that starts with `pattern`, or with null the very next. Both are as in a script,
 * such as "lose reply" and "90C7". */
const tessera_error *tessera_card_inject(tessera_card *card, const char *fault, const char *pattern);
/* Takes the card out of the reader, and its power with it; or puts it back. */
const tessera_error *tessera_card_set_present(tessera_card *card, tessera_bool is_present);

/* ---- Snapshots and tears ---- */

const tessera_error *tessera_card_snapshot(tessera_card *card, tessera_snapshot **snapshot);
/* Makes the card exactly what it was. A snapshot can be restored any number of times. A card that has an image refuses
 * the snapshot of an unrelated card. */
const tessera_error *tessera_card_restore(tessera_card *card, tessera_snapshot *snapshot);
/* Null is allowed. */
const tessera_error *tessera_snapshot_free(tessera_snapshot *snapshot);

/* Does something with a card that is only lent to it, and returns whether that worked. It must make the same writes
 * each time, and at least one. Once the power has failed, it may return false. */
typedef tessera_bool (*tessera_scenario)(tessera_card *card, void *context);

/* Starts to explore each place in a scenario at which the power can fail. The card is not changed. */
const tessera_error *tessera_tears_new(tessera_card *card, tessera_scenario scenario, void *context,
                                       tessera_tears **tears);
/* Runs the scenario on a fork, with the next cut: after its first write, before it, after the second, and so on. Gives
 * that fork, which the caller frees, or null after the last. `description` names the cut, and may be null. If the
 * scenario returns false while it has power, the code is "scenarioFailed". */
const tessera_error *tessera_tears_next(tessera_tears *tears, tessera_card **torn, const char **description);
/* Null is allowed. */
const tessera_error *tessera_tears_free(tessera_tears *tears);

/* ---- Looking inside ---- */

#define TESSERA_VALUE_NOTHING 0U
#define TESSERA_VALUE_SIGNED 1U   /* `number`. */
#define TESSERA_VALUE_UNSIGNED 2U /* `number`, cast to uint64_t. A result is this only above INT64_MAX. */
#define TESSERA_VALUE_BOOL 3U     /* `number`, which is 0 or 1. */
#define TESSERA_VALUE_BYTES 4U    /* `bytes` and `length`. */

/* It never grows, so that it can be in an array. */
typedef struct tessera_value {
  uint32_t kind;
  uint32_t length;
  int64_t number;
  const uint8_t *bytes;
} tessera_value;

/* Calls a plugin's test hook. `result` may be null. */
const tessera_error *tessera_card_call(tessera_card *card, const char *aid, const char *hook,
                                       const tessera_value *arguments, size_t argument_count, tessera_value *result);
/* Gives the bytes of an instance's record, or nothing if there is no such record. */
const tessera_error *tessera_card_record(tessera_card *card, const char *aid, const char *key, tessera_value *value);
/* Gives a Java Card applet's field, such as "balance" or "keys[2].id", or nothing if it is null. */
const tessera_error *tessera_card_field(tessera_card *card, const char *aid, const char *name, tessera_value *value);
/* Sets such a field to a number, a bool, or all the bytes of its array. In persistent memory, that is one write. */
const tessera_error *tessera_card_set_field(tessera_card *card, const char *aid, const char *name,
                                            const tessera_value *value);

/* Starts a trace, in place of any earlier one. It grows for as long as the card is used. */
const tessera_error *tessera_card_start_trace(tessera_card *card, tessera_bool shows_source_lines);
/* Saves the trace. The path ends in .txt, .jsonl, .pcapng or .html. It replaces only an earlier trace.
 * With .apdu it is a script that replays the card's life, and then PINs and keys are never masked. */
const tessera_error *tessera_card_write_trace(tessera_card *card, const char *path, tessera_bool shows_secrets);

#define TESSERA_TEXT_TRACE 0U    /* The trace, decoded. */
#define TESSERA_TEXT_LOGS 1U     /* What the applets have logged. This needs a trace too. */
#define TESSERA_TEXT_CRASHES 2U  /* The last hundred crashes of isolated plugins. */
#define TESSERA_TEXT_WARNINGS 3U /* The last hundred things that went through but may not be what you meant. */
#define TESSERA_TEXT_CAVEATS 4U  /* For each budget that the last script has kept with unmeasured operations, which. */
#define TESSERA_TEXT_SCRIPT 5U   /* The trace as a script, with PINs and keys. It needs TESSERA_CARD_TRACED. */
/* Why an applet has refused the last command, with its Java stack. An ISOException is explained only under a trace. */
#define TESSERA_TEXT_REFUSAL 6U

/* Gives lines of printable text, each of which ends in a newline. */
const tessera_error *tessera_card_text(tessera_card *card, uint32_t which, const char **text);

/* ---- Java Card code from a class path ---- */

/* Gives the folders and jars that have a class or others of its package, in the order in which to search them, each on
 * a line. The name is such as "com/example/Purse". The text must last until the next call. */
typedef const char *(*tessera_class_locator)(const char *class_name, void *context);

/* Converts an applet's class, such as "com.example.Purse", with its package and the packages that it uses. Their AIDs
 * are made up. The CAP files go below the folder `cache`, and are converted again only if a class has changed. If the
 * classes are not Java Card, the code is "conversionFailed", and the message has a line for each cause.
 *
 * Each of `lines` starts with a word, and later releases may add some. "module" has the applet's AID in its file.
 * "file" has a CAP file's path from `cache`, in the order of loading, with the applet's own last. "class" names one in
 * those. */
const tessera_error *tessera_convert_class(const char *class_name, tessera_class_locator locate, void *context,
                                           const char *cache, const char **lines);

/* ---- Real chips ---- */

/* Gives the built-in real chips, each on a line. Each is a name for the option `profile`. */
const tessera_error *tessera_chip_names(const char **names);

/* Java Card code that works only on a chip that is lenient. */
typedef struct tessera_hazard {
  uint32_t size;
  uint32_t reserved;
  const char *kind;        /* For programs to compare, such as "singleReceive". Later releases add some. */
  const char *place;       /* The method, with its source line if the CAP file has that. */
  const char *reason;      /* What the code did, and what a chip may do then. */
  const char *description; /* All three, on one line. */
} tessera_hazard;

/* Gives one of the first hundred hazards that the card has seen. The oldest is 0. After the last, `kind` is null. */
const tessera_error *tessera_card_hazard(tessera_card *card, size_t index, tessera_hazard *hazard);

/* How long the chip of the card's profile would take, in microseconds. */
typedef struct tessera_estimate {
  uint32_t size;
  uint32_t reserved;
  int64_t total;           /* The sum of the next four. */
  int64_t bytecodes;       /* The applet's own instructions. */
  int64_t api;             /* The API's methods. */
  int64_t writes;          /* Writes to persistent memory. */
  int64_t link;            /* Carrying commands and replies. */
  const char *unmeasured;  /* The operations that nobody has timed on this chip, each on a line. */
  const char *description; /* All of it, on one line. */
} tessera_estimate;

/* Estimates each command from now on, in its forks too. If the profile has no timings, the code is "noEstimate". */
const tessera_error *tessera_card_start_timing(tessera_card *card);
/* Gives the last command's. The code is "noEstimate" if there is none, as after a native plugin's command. */
const tessera_error *tessera_card_estimate(tessera_card *card, tessera_estimate *estimate);

/* Starts the card's timing, and adds up its commands from now on. A card may have several. Free each, since it keeps
 * the card's workers and image for as long as it lives. */
const tessera_error *tessera_stopwatch_new(tessera_card *card, tessera_stopwatch **stopwatch);
/* Gives the sum so far. The code is "noEstimate" if there was no command, or if one has no estimate. */
const tessera_error *tessera_stopwatch_read(tessera_stopwatch *stopwatch, tessera_estimate *estimate);
/* Checks the sum against a budget. Above it, the code is "expectationFailed", and the message says where the time goes.
 * Within it, `caveat` gets a sentence if there are unmeasured operations, and else null. `caveat` may be null. */
const tessera_error *tessera_stopwatch_expect(tessera_stopwatch *stopwatch, uint64_t microseconds, const char **caveat);
/* Null is allowed. */
const tessera_error *tessera_stopwatch_free(tessera_stopwatch *stopwatch);

/* ---- Coverage and wear of Java Card code. Give a coverage to any number of cards, in their options ---- */

const tessera_error *tessera_coverage_new(tessera_coverage **coverage);

#define TESSERA_COVERAGE_SUMMARY 0U /* How much of each source file ran, and what is missing. */
#define TESSERA_COVERAGE_LCOV 1U    /* The lines, branches and methods, as an LCOV tracefile. */
#define TESSERA_COVERAGE_USAGE 2U   /* The memory of each install, and the most writes of each kind of command. */

/* `sources` is the folder in which the packages' folders start, or null. Each source file's path starts with it. */
const tessera_error *tessera_coverage_text(tessera_coverage *coverage, uint32_t which, const char *sources,
                                           const char **text);
/* Saves the LCOV tracefile. It replaces only an earlier one. */
const tessera_error *tessera_coverage_write(tessera_coverage *coverage, const char *path, const char *sources);
/* Adds the LCOV text that another process got with no `sources`. */
const tessera_error *tessera_coverage_merge(tessera_coverage *coverage, const char *lcov);
/* Its cards work on. Null is allowed. */
const tessera_error *tessera_coverage_free(tessera_coverage *coverage);

/* ---- Looking for faults, as `tessera check` does ---- */

/* All but `size` and `load` may be zero, for the command's default. Each list ends with a null pointer. */
typedef struct tessera_check_options {
  uint32_t size;
  uint32_t flags; /* TESSERA_CARD_SEEDED, _CONTACTLESS and _NO_SANDBOX. Shared libraries are always isolated. */
  uint64_t seed;
  const char *load;           /* A sample, or the path of a plugin, a CAP file or a product. */
  const char *const *scripts; /* The paths of scripts that log in and use it. */
  /* These five are as for a card. */
  const char *const *variables;
  const char *profile;
  const char *atr;
  const char *uid;
  tessera_coverage *coverage;
  /* In each of these four, -1 means none. */
  int64_t commands;          /* How many random commands each instance gets. */
  int64_t time;              /* For the whole check, in microseconds. */
  int64_t deadline;          /* For one callback of a plugin, in microseconds. */
  int64_t memory_limit;      /* Of a plugin's worker, in bytes. */
  const char *const *ignore; /* Kinds of finding to leave out. */
  const char *accept;        /* The path of a file of accepted findings. */
  const char *save;          /* A folder in which to write each finding's script. */
  const char *junit;         /* The path of a JUnit report to write. */
  const char *sarif;         /* The path of a SARIF report to write. */
  const char *sources;       /* The root of the Java sources, for the paths in that. */
} tessera_check_options;

/* Loads what is to be checked, and reads the scripts. */
const tessera_error *tessera_check_new(const tessera_check_options *options, tessera_check **check);
/* Gives a new card with that on it, which the caller frees. All that is done to it before the check runs becomes one
 * more script. If no script can do the same, as with an install, tessera_check_run fails with "notRepeatable". */
const tessera_error *tessera_check_scenario(tessera_check *check, tessera_card **card);

#define TESSERA_VERDICT_PASSED 0U
#define TESSERA_VERDICT_FAILED 1U     /* There is a finding that is not accepted. */
#define TESSERA_VERDICT_INCOMPLETE 3U /* There is none, but the search has barely run. */

/* Searches, which may take a minute for each instance, and writes the options' files. A finding is no error. */
const tessera_error *tessera_check_run(tessera_check *check, uint32_t *verdict);

/* A text that is not known is "". */
typedef struct tessera_finding {
  uint32_t size;
  uint32_t is_warning; /* 1 if it is only advice, and fails no check. */
  uint32_t line;       /* In `file`, or 0. */
  uint32_t reserved;
  const char *kind;        /* For programs to compare, such as "torn-writes". Later releases add some. */
  const char *instance;    /* Its AID. */
  const char *summary;     /* What is wrong, in one line. */
  const char *place;       /* The method or function, with its source line. */
  const char *file;        /* For Java below the source root, and for a plugin as its debug data have it. */
  const char *fields;      /* The fields or records that it concerns, each on a line. */
  const char *script;      /* It fails until the fault is mended. A warning's may pass. */
  const char *acceptance;  /* The line that would accept it, without the reason. */
  const char *reason;      /* Why it is accepted, or "" if it is not. */
  const char *description; /* As the command prints it. */
} tessera_finding;

/* Gives the findings, then the warnings, and then those that are accepted. After the last, `kind` is null. */
const tessera_error *tessera_check_finding(tessera_check *check, size_t index, tessera_finding *finding);

#define TESSERA_CHECK_REPORT 0U /* What the command prints. */
#define TESSERA_CHECK_JSON 1U   /* What it prints with --json. */

const tessera_error *tessera_check_text(tessera_check *check, uint32_t which, const char **text);
/* Null is allowed. */
const tessera_error *tessera_check_free(tessera_check *check);

#ifdef __cplusplus
}
#endif

#endif
