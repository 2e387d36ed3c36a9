/* The native methods of tessera.Native, which describes them. Each passes its arguments on to libtessera. */
#include "bridge.h"

// NOLINTBEGIN(misc-unused-parameters): None of them needs its class.
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* ---- Making and freeing ---- */

static jbyteArray version(JNIEnv *env, jclass type) {
  return java_text(env, tessera_version());
}

static jlong new_card(JNIEnv *env, jclass type, jint flags, jlong seed, jobjectArray settings, jobjectArray load,
                      jobjectArray variables, jobject coverage) {
  if (!has_stack(env)) return 0;
  call self = {env, NULL};
  tessera_card_options options = {.size = sizeof options, .flags = (uint32_t)flags, .seed = (uint64_t)seed};
  options.coverage = handle(env, coverage);
  options.profile = text_at(&self, settings, 0);
  options.atr = text_at(&self, settings, 1);
  options.uid = text_at(&self, settings, 2);
  options.image = text_at(&self, settings, 3);
  options.load = texts(&self, load);
  options.variables = texts(&self, variables);
  tessera_card *card = NULL;
  finish(&self, (*env)->ExceptionCheck(env) ? NULL : tessera_card_new(&options, &card));
  return number(card);
}

static void load(JNIEnv *env, jclass type, jobject card, jobjectArray names, jobjectArray variables) {
  if (!has_stack(env)) return;
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  const char *const *settings = texts(&self, variables);
  finish(&self, tessera_card_load(held, texts(&self, names), settings));
}

static jlong fork_card(JNIEnv *env, jclass type, jobject card, jboolean is_seeded, jlong seed) {
  tessera_card *fork = NULL;
  uint64_t own = (uint64_t)seed;
  succeeded(env, tessera_card_fork(handle(env, card), is_seeded ? &own : NULL, &fork));
  return number(fork);
}

static void create_image(JNIEnv *env, jclass type, jobject card, jbyteArray path) {
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  finish(&self, tessera_card_create_image(held, text(&self, path)));
}

static void delete_instance(JNIEnv *env, jclass type, jobject card, jbyteArray aid) {
  if (!has_stack(env)) return;
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  finish(&self, tessera_card_delete(held, text(&self, aid)));
}

/* In the order of Handle.Kind. A handle that is stale already needs no freeing, so there is no error to tell. */
static void free_handle(JNIEnv *env, jclass type, jint kind, jlong held) {
  void *pointer = (void *)(intptr_t)held; // NOLINT(performance-no-int-to-ptr): A handle is no address.
  switch (kind) {
  case 0: tessera_card_free(pointer); break;
  case 1: tessera_snapshot_free(pointer); break;
  case 2: tessera_tears_free(pointer); break;
  case 3: tessera_stopwatch_free(pointer); break;
  case 4: tessera_coverage_free(pointer); break;
  default: tessera_check_free(pointer); break;
  }
}

static jobject describe(JNIEnv *env, jclass type, jobject card) {
  tessera_card_info info = {.size = sizeof info};
  if (!succeeded(env, tessera_card_describe(handle(env, card), &info))) return NULL;
  jclass result = (*env)->FindClass(env, "tessera/CardInfo");
  jmethodID make = result ? (*env)->GetMethodID(env, result, "<init>", "(IJJ[B[BZZJ)V") : NULL;
  jbyteArray atr = make ? java_bytes(env, info.atr, info.atr_length) : NULL;
  jbyteArray uid = atr ? java_bytes(env, info.uid, info.uid_length) : NULL;
  if (!uid) return NULL;
  return (*env)->NewObject(env, result, make, (jint)info.protocols, (jlong)info.seed, (jlong)info.write_count, atr, uid,
                           (jboolean)info.is_contactless, (jboolean)info.is_present, (jlong)info.uptime);
}

/* ---- Commands and faults ---- */

static jbyteArray transmit(JNIEnv *env, jclass type, jobject card, jbyteArray command) {
  if (!has_stack(env)) return NULL;
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  /* The command is read before the reply is written, so they can share the buffer. */
  static _Thread_local uint8_t buffer[TESSERA_REPLY_MAX];
  size_t length = (size_t)(*env)->GetArrayLength(env, command);
  const uint8_t *bytes = buffer;
  if (length <= sizeof buffer)
    (*env)->GetByteArrayRegion(env, command, 0, (jsize)length, (jbyte *)buffer);
  else
    bytes = (const uint8_t *)text(&self, command);
  size_t reply_length = 0;
  const tessera_error *error = tessera_card_transmit(held, bytes, length, buffer, sizeof buffer, &reply_length);
  if ((error || self.blocks) && !finish(&self, error)) return NULL;
  return java_bytes(env, buffer, reply_length);
}

static void expect(JNIEnv *env, jclass type, jobject card, jbyteArray script) {
  if (!has_stack(env)) return;
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  finish(&self, tessera_card_expect(held, text(&self, script)));
}

static void reset(JNIEnv *env, jclass type, jobject card) {
  if (!has_stack(env)) return;
  succeeded(env, tessera_card_reset(handle(env, card)));
}

static void set_contactless(JNIEnv *env, jclass type, jobject card, jboolean is_contactless) {
  succeeded(env, tessera_card_set_contactless(handle(env, card), is_contactless));
}

static void set_present(JNIEnv *env, jclass type, jobject card, jboolean is_present) {
  succeeded(env, tessera_card_set_present(handle(env, card), is_present));
}

static void advance_time(JNIEnv *env, jclass type, jobject card, jlong microseconds) {
  succeeded(env, tessera_card_advance_time(handle(env, card), (uint64_t)microseconds));
}

static void cut_power(JNIEnv *env, jclass type, jobject card, jint write, jboolean is_after) {
  succeeded(env, tessera_card_cut_power(handle(env, card), (uint32_t)write, is_after));
}

static void inject(JNIEnv *env, jclass type, jobject card, jbyteArray fault, jbyteArray pattern) {
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  const char *start = text(&self, pattern);
  finish(&self, tessera_card_inject(held, text(&self, fault), start));
}

/* ---- Snapshots and tears ---- */

static jlong snapshot(JNIEnv *env, jclass type, jobject card) {
  tessera_snapshot *made = NULL;
  succeeded(env, tessera_card_snapshot(handle(env, card), &made));
  return number(made);
}

static void restore(JNIEnv *env, jclass type, jobject card, jobject saved) {
  succeeded(env, tessera_card_restore(handle(env, card), handle(env, saved)));
}

/* A Java object that the library calls back, on the thread of the native method that was given it. */
typedef struct callback {
  call self;
  jobject target;
  jmethodID method;
} callback;

static callback callback_of(JNIEnv *env, jobject target, const char *name, const char *signature) {
  jmethodID method = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, target), name, signature);
  return (callback){{env, NULL}, target, method};
}

/* A series keeps its context, and any thread may ask for its next tear. So the scenario is the thread's. */
static _Thread_local callback *running_scenario;

static tessera_bool run_scenario(tessera_card *card, void *context) {
  callback *scenario = running_scenario;
  JNIEnv *env = scenario->self.env;
  if ((*env)->ExceptionCheck(env)) return false;
  jboolean has_worked = (*env)->CallBooleanMethod(env, scenario->target, scenario->method, number(card));
  return !(*env)->ExceptionCheck(env) && has_worked;
}

static jlong new_tears(JNIEnv *env, jclass type, jobject card) {
  tessera_tears *made = NULL;
  succeeded(env, tessera_tears_new(handle(env, card), run_scenario, NULL, &made));
  return number(made);
}

static jbyteArray next_tear(JNIEnv *env, jclass type, jobject tears, jobject scenario, jlongArray result) {
  if (!has_stack(env)) return NULL;
  tessera_tears *held = handle(env, tears);
  callback own = callback_of(env, scenario, "test", "(J)Z");
  callback *outer = running_scenario;
  tessera_card *torn = NULL;
  const char *description = NULL;
  running_scenario = &own;
  const tessera_error *error = tessera_tears_next(held, &torn, &description);
  running_scenario = outer;
  if (!finish(&own.self, error)) {
    tessera_card_free(torn);
    return NULL;
  }
  jlong made = number(torn);
  (*env)->SetLongArrayRegion(env, result, 0, 1, &made);
  return java_text(env, description);
}

/* ---- Looking inside ---- */

/* From the arrays of a tessera.Values. */
static tessera_value *values_of(call *self, jlongArray numbers, jobjectArray buffers, size_t *count) {
  JNIEnv *env = self->env;
  *count = (size_t)(*env)->GetArrayLength(env, buffers);
  tessera_value *values = allocate(self, *count * sizeof(tessera_value));
  for (jsize index = 0; (size_t)index < *count && !(*env)->ExceptionCheck(env); index++) {
    jlong pair[2] = {0, 0};
    (*env)->GetLongArrayRegion(env, numbers, 2 * index, 2, pair);
    values[index] = (tessera_value){.kind = (uint32_t)pair[0], .length = (uint32_t)pair[1], .number = pair[1]};
    values[index].bytes = (const uint8_t *)text_at(self, buffers, index);
  }
  return values;
}

/* Returns its bytes, and puts its kind and its number in `result`. */
static jbyteArray finish_with(call *self, const tessera_error *error, const tessera_value *value, jlongArray result) {
  if (!finish(self, error)) return NULL;
  jlong pair[2] = {value->kind, value->number};
  (*self->env)->SetLongArrayRegion(self->env, result, 0, 2, pair);
  return java_bytes(self->env, value->bytes, value->length);
}

static jbyteArray call_hook(JNIEnv *env, jclass type, jobject card, jbyteArray aid, jbyteArray hook, jlongArray numbers,
                            jobjectArray buffers, jlongArray result) {
  if (!has_stack(env)) return NULL;
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  size_t count = 0;
  const tessera_value *arguments = values_of(&self, numbers, buffers, &count);
  tessera_value value = {0};
  return finish_with(&self, tessera_card_call(held, text(&self, aid), text(&self, hook), arguments, count, &value),
                     &value, result);
}

static jbyteArray read_record(JNIEnv *env, jclass type, jobject card, jbyteArray aid, jbyteArray key,
                              jlongArray result) {
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  tessera_value value = {0};
  return finish_with(&self, tessera_card_record(held, text(&self, aid), text(&self, key), &value), &value, result);
}

static jbyteArray read_field(JNIEnv *env, jclass type, jobject card, jbyteArray aid, jbyteArray name,
                             jlongArray result) {
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  tessera_value value = {0};
  return finish_with(&self, tessera_card_field(held, text(&self, aid), text(&self, name), &value), &value, result);
}

static void set_field(JNIEnv *env, jclass type, jobject card, jbyteArray aid, jbyteArray name, jlongArray numbers,
                      jobjectArray buffers) {
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  size_t count = 0;
  const tessera_value *value = values_of(&self, numbers, buffers, &count);
  finish(&self, tessera_card_set_field(held, text(&self, aid), text(&self, name), value));
}

static void start_trace(JNIEnv *env, jclass type, jobject card, jboolean shows_lines) {
  succeeded(env, tessera_card_start_trace(handle(env, card), shows_lines));
}

static void write_trace(JNIEnv *env, jclass type, jobject card, jbyteArray path, jboolean shows_secrets) {
  call self = {env, NULL};
  tessera_card *held = handle(env, card);
  finish(&self, tessera_card_write_trace(held, text(&self, path), shows_secrets));
}

static jbyteArray card_text(JNIEnv *env, jclass type, jobject card, jint which) {
  const char *result = NULL;
  return succeeded(env, tessera_card_text(handle(env, card), (uint32_t)which, &result)) ? java_text(env, result) : NULL;
}

/* ---- Classes ---- */

static const char *locate(const char *class_name, void *context) {
  callback *locator = context;
  JNIEnv *env = locator->self.env;
  jbyteArray name = (*env)->ExceptionCheck(env) ? NULL : java_text(env, class_name);
  if (!name) return NULL;
  jbyteArray homes = (*env)->CallObjectMethod(env, locator->target, locator->method, name);
  const char *copy = text(&locator->self, homes);
  (*env)->DeleteLocalRef(env, name);
  (*env)->DeleteLocalRef(env, homes);
  return copy;
}

static jbyteArray convert_class(JNIEnv *env, jclass type, jbyteArray name, jobject locator, jbyteArray cache) {
  callback own = callback_of(env, locator, "apply", "(Ljava/lang/Object;)Ljava/lang/Object;");
  const char *lines = NULL;
  const tessera_error *error =
      tessera_convert_class(text(&own.self, name), locate, &own, text(&own.self, cache), &lines);
  return finish(&own.self, error) ? java_text(env, lines) : NULL;
}

/* ---- Real chips ---- */

static jbyteArray chip_names(JNIEnv *env, jclass type) {
  const char *names = NULL;
  return succeeded(env, tessera_chip_names(&names)) ? java_text(env, names) : NULL;
}

static jobjectArray hazard(JNIEnv *env, jclass type, jobject card, jint index) {
  tessera_hazard found = {.size = sizeof found};
  if (!succeeded(env, tessera_card_hazard(handle(env, card), (size_t)index, &found)) || !found.kind) return NULL;
  const char *parts[] = {found.kind, found.place, found.reason, found.description};
  return java_texts(env, parts, 4);
}

static void start_timing(JNIEnv *env, jclass type, jobject card) {
  succeeded(env, tessera_card_start_timing(handle(env, card)));
}

static jobjectArray java_estimate(JNIEnv *env, const tessera_estimate *estimate, jlongArray result) {
  jlong times[] = {estimate->total, estimate->bytecodes, estimate->api, estimate->writes, estimate->link};
  (*env)->SetLongArrayRegion(env, result, 0, 5, times);
  const char *parts[] = {estimate->unmeasured, estimate->description};
  return java_texts(env, parts, 2);
}

static jobjectArray last_estimate(JNIEnv *env, jclass type, jobject card, jlongArray result) {
  tessera_estimate last = {.size = sizeof last};
  return succeeded(env, tessera_card_estimate(handle(env, card), &last)) ? java_estimate(env, &last, result) : NULL;
}

static jlong new_stopwatch(JNIEnv *env, jclass type, jobject card) {
  tessera_stopwatch *made = NULL;
  succeeded(env, tessera_stopwatch_new(handle(env, card), &made));
  return number(made);
}

static jobjectArray read_stopwatch(JNIEnv *env, jclass type, jobject stopwatch, jlongArray result) {
  tessera_estimate sum = {.size = sizeof sum};
  return succeeded(env, tessera_stopwatch_read(handle(env, stopwatch), &sum)) ? java_estimate(env, &sum, result) : NULL;
}

static jbyteArray expect_within(JNIEnv *env, jclass type, jobject stopwatch, jlong microseconds) {
  const char *caveat = NULL;
  const tessera_error *error = tessera_stopwatch_expect(handle(env, stopwatch), (uint64_t)microseconds, &caveat);
  return succeeded(env, error) ? java_text(env, caveat) : NULL;
}

/* ---- Coverage ---- */

static jlong new_coverage(JNIEnv *env, jclass type) {
  tessera_coverage *made = NULL;
  succeeded(env, tessera_coverage_new(&made));
  return number(made);
}

static jbyteArray coverage_text(JNIEnv *env, jclass type, jobject coverage, jint which, jbyteArray sources) {
  call self = {env, NULL};
  tessera_coverage *held = handle(env, coverage);
  const char *result = NULL;
  const tessera_error *error = tessera_coverage_text(held, (uint32_t)which, text(&self, sources), &result);
  return finish(&self, error) ? java_text(env, result) : NULL;
}

static void write_coverage(JNIEnv *env, jclass type, jobject coverage, jbyteArray path, jbyteArray sources) {
  call self = {env, NULL};
  tessera_coverage *held = handle(env, coverage);
  const char *root = text(&self, sources);
  finish(&self, tessera_coverage_write(held, text(&self, path), root));
}

static void merge_coverage(JNIEnv *env, jclass type, jobject coverage, jbyteArray lcov) {
  call self = {env, NULL};
  tessera_coverage *held = handle(env, coverage);
  finish(&self, tessera_coverage_merge(held, text(&self, lcov)));
}

/* ---- Check ---- */

static jlong new_check(JNIEnv *env, jclass type, jint flags, jlong seed, jobjectArray settings, jlongArray limits,
                       jobjectArray scripts, jobjectArray variables, jobjectArray ignore, jobject coverage) {
  if (!has_stack(env)) return 0;
  call self = {env, NULL};
  tessera_check_options options = {.size = sizeof options, .flags = (uint32_t)flags, .seed = (uint64_t)seed};
  options.coverage = handle(env, coverage);
  jlong numbers[4] = {0};
  (*env)->GetLongArrayRegion(env, limits, 0, 4, numbers);
  options.commands = numbers[0];
  options.time = numbers[1];
  options.deadline = numbers[2];
  options.memory_limit = numbers[3];
  const char **fields[] = {&options.load, &options.profile, &options.atr,   &options.uid,    &options.accept,
                           &options.save, &options.junit,   &options.sarif, &options.sources};
  for (jsize index = 0; (size_t)index < sizeof fields / sizeof *fields; index++)
    *fields[index] = text_at(&self, settings, index);
  options.scripts = texts(&self, scripts);
  options.variables = texts(&self, variables);
  options.ignore = texts(&self, ignore);
  tessera_check *made = NULL;
  finish(&self, (*env)->ExceptionCheck(env) ? NULL : tessera_check_new(&options, &made));
  return number(made);
}

static jlong check_scenario(JNIEnv *env, jclass type, jobject check) {
  if (!has_stack(env)) return 0;
  tessera_card *card = NULL;
  succeeded(env, tessera_check_scenario(handle(env, check), &card));
  return number(card);
}

static jint run_check(JNIEnv *env, jclass type, jobject check) {
  uint32_t verdict = 0;
  succeeded(env, tessera_check_run(handle(env, check), &verdict));
  return (jint)verdict;
}

static jobjectArray finding(JNIEnv *env, jclass type, jobject check, jint index, jlongArray result) {
  tessera_finding found = {.size = sizeof found};
  if (!succeeded(env, tessera_check_finding(handle(env, check), (size_t)index, &found)) || !found.kind) return NULL;
  jlong numbers[] = {found.is_warning, found.line};
  (*env)->SetLongArrayRegion(env, result, 0, 2, numbers);
  const char *parts[] = {found.kind,   found.instance, found.summary,    found.place,  found.file,
                         found.fields, found.script,   found.acceptance, found.reason, found.description};
  return java_texts(env, parts, 10);
}

static jbyteArray check_text(JNIEnv *env, jclass type, jobject check, jint which) {
  const char *result = NULL;
  const tessera_error *error = tessera_check_text(handle(env, check), (uint32_t)which, &result);
  return succeeded(env, error) ? java_text(env, result) : NULL;
}

/* ---- Binding ---- */

#define HANDLE "Ltessera/Handle;"
#define METHOD(name, signature, function)                                                                              \
  { name, signature, __extension__(void *)(function) }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *machine, void *reserved) {
  const JNINativeMethod methods[] = {
      METHOD("version", "()[B", version),
      METHOD("newCard", "(IJ[[B[[B[[B" HANDLE ")J", new_card),
      METHOD("load", "(" HANDLE "[[B[[B)V", load),
      METHOD("fork", "(" HANDLE "ZJ)J", fork_card),
      METHOD("createImage", "(" HANDLE "[B)V", create_image),
      METHOD("delete", "(" HANDLE "[B)V", delete_instance),
      METHOD("free", "(IJ)V", free_handle),
      METHOD("describe", "(" HANDLE ")Ltessera/CardInfo;", describe),
      METHOD("transmit", "(" HANDLE "[B)[B", transmit),
      METHOD("expect", "(" HANDLE "[B)V", expect),
      METHOD("reset", "(" HANDLE ")V", reset),
      METHOD("setContactless", "(" HANDLE "Z)V", set_contactless),
      METHOD("setPresent", "(" HANDLE "Z)V", set_present),
      METHOD("advanceTime", "(" HANDLE "J)V", advance_time),
      METHOD("cutPower", "(" HANDLE "IZ)V", cut_power),
      METHOD("inject", "(" HANDLE "[B[B)V", inject),
      METHOD("snapshot", "(" HANDLE ")J", snapshot),
      METHOD("restore", "(" HANDLE HANDLE ")V", restore),
      METHOD("newTears", "(" HANDLE ")J", new_tears),
      METHOD("nextTear", "(" HANDLE "Ljava/util/function/LongPredicate;[J)[B", next_tear),
      METHOD("call", "(" HANDLE "[B[B[J[[B[J)[B", call_hook),
      METHOD("record", "(" HANDLE "[B[B[J)[B", read_record),
      METHOD("field", "(" HANDLE "[B[B[J)[B", read_field),
      METHOD("setField", "(" HANDLE "[B[B[J[[B)V", set_field),
      METHOD("startTrace", "(" HANDLE "Z)V", start_trace),
      METHOD("writeTrace", "(" HANDLE "[BZ)V", write_trace),
      METHOD("cardText", "(" HANDLE "I)[B", card_text),
      METHOD("convertClass", "([BLjava/util/function/UnaryOperator;[B)[B", convert_class),
      METHOD("chipNames", "()[B", chip_names),
      METHOD("hazard", "(" HANDLE "I)[[B", hazard),
      METHOD("startTiming", "(" HANDLE ")V", start_timing),
      METHOD("lastEstimate", "(" HANDLE "[J)[[B", last_estimate),
      METHOD("newStopwatch", "(" HANDLE ")J", new_stopwatch),
      METHOD("readStopwatch", "(" HANDLE "[J)[[B", read_stopwatch),
      METHOD("expectWithin", "(" HANDLE "J)[B", expect_within),
      METHOD("newCoverage", "()J", new_coverage),
      METHOD("coverageText", "(" HANDLE "I[B)[B", coverage_text),
      METHOD("writeCoverage", "(" HANDLE "[B[B)V", write_coverage),
      METHOD("mergeCoverage", "(" HANDLE "[B)V", merge_coverage),
      METHOD("newCheck", "(IJ[[B[J[[B[[B[[B" HANDLE ")J", new_check),
      METHOD("checkScenario", "(" HANDLE ")J", check_scenario),
      METHOD("runCheck", "(" HANDLE ")I", run_check),
      METHOD("finding", "(" HANDLE "I[J)[[B", finding),
      METHOD("checkText", "(" HANDLE "I)[B", check_text),
  };
  JNIEnv *env = NULL;
  if ((*machine)->GetEnv(machine, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  jclass native = (*env)->FindClass(env, "tessera/Native");
  if (!native || !bridge_open(env, native)) return JNI_ERR;
  jint count = sizeof methods / sizeof *methods;
  return (*env)->RegisterNatives(env, native, methods, count) == JNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}
// NOLINTEND(misc-unused-parameters)
