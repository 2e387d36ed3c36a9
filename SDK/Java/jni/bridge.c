#define _GNU_SOURCE

#include "bridge.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct block {
  block *next;
  max_align_t contents[];
};

static jfieldID handle_number;
static jmethodID throw_error;
/* It is weak, so that the class and this library can be unloaded. It is alive during each of its own methods. */
static jweak native;

bool bridge_open(JNIEnv *env, jclass native_class) {
  jclass holder = (*env)->FindClass(env, "tessera/Handle");
  if (!holder) return false;
  handle_number = (*env)->GetFieldID(env, holder, "number", "J");
  if (!handle_number) return false;
  throw_error = (*env)->GetStaticMethodID(env, native_class, "throwError", "([[BI)V");
  if (!throw_error) return false;
  native = (*env)->NewWeakGlobalRef(env, native_class);
  return native != NULL;
}

static void throw_new(JNIEnv *env, const char *class_name, const char *message) {
  jclass error = (*env)->FindClass(env, class_name);
  if (error) (*env)->ThrowNew(env, error, message);
}

bool has_stack(JNIEnv *env) {
  /* A card's deepest calls take under 96 KiB, and a JVM promises 80. Conversions and checks have threads of their own.
   */
  enum { needed = 128 << 10 };
  static _Thread_local void *bottom;
  pthread_attr_t attributes;
  if (!bottom && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    size_t size = 0;
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
  }
  if ((uintptr_t)__builtin_frame_address(0) - (uintptr_t)bottom >= needed) return true;
  throw_new(env, "java/lang/StackOverflowError", "a card needs 128 KiB of its thread's stack");
  return false;
}

void *handle(JNIEnv *env, jobject holder) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): A handle is no address.
  return holder ? (void *)(intptr_t)(*env)->GetLongField(env, holder, handle_number) : NULL;
}

jlong number(const void *made) {
  return (jlong)(intptr_t)made;
}

void *allocate(call *self, size_t size) {
  JNIEnv *env = self->env;
  if ((*env)->ExceptionCheck(env)) return NULL;
  block *made = calloc(1, sizeof(block) + size);
  if (!made) {
    throw_new(env, "java/lang/OutOfMemoryError", "no native memory for an argument");
    return NULL;
  }
  made->next = self->blocks;
  self->blocks = made;
  return made->contents;
}

const char *text(call *self, jbyteArray bytes) {
  JNIEnv *env = self->env;
  if (!bytes || (*env)->ExceptionCheck(env)) return NULL;
  jsize length = (*env)->GetArrayLength(env, bytes);
  char *copy = allocate(self, (size_t)length + 1);
  if (copy) (*env)->GetByteArrayRegion(env, bytes, 0, length, (jbyte *)copy);
  return copy;
}

const char *text_at(call *self, jobjectArray list, jsize index) {
  JNIEnv *env = self->env;
  if ((*env)->ExceptionCheck(env)) return NULL;
  jbyteArray bytes = (*env)->GetObjectArrayElement(env, list, index);
  const char *copy = text(self, bytes);
  (*env)->DeleteLocalRef(env, bytes);
  return copy;
}

const char *const *texts(call *self, jobjectArray list) {
  if ((*self->env)->ExceptionCheck(self->env)) return NULL;
  jsize count = (*self->env)->GetArrayLength(self->env, list);
  const char **copies = allocate(self, ((size_t)count + 1) * sizeof(char *));
  for (jsize index = 0; copies && index < count; index++)
    copies[index] = text_at(self, list, index);
  return copies;
}

bool succeeded(JNIEnv *env, const tessera_error *error) {
  if (!error) return true;
  if ((*env)->ExceptionCheck(env)) return false;
  const char *parts[] = {error->code, error->detail, error->message};
  jint status = (jint)error->status;
  jobjectArray words = java_texts(env, parts, 3);
  if (words) (*env)->CallStaticVoidMethod(env, native, throw_error, words, status);
  return false;
}

bool finish(call *self, const tessera_error *error) {
  while (self->blocks) {
    block *next = self->blocks->next;
    free(self->blocks);
    self->blocks = next;
  }
  return succeeded(self->env, error) && !(*self->env)->ExceptionCheck(self->env);
}

jbyteArray java_bytes(JNIEnv *env, const void *bytes, size_t length) {
  jbyteArray array = (*env)->NewByteArray(env, (jsize)length);
  if (array && length > 0) (*env)->SetByteArrayRegion(env, array, 0, (jsize)length, bytes);
  return array;
}

jbyteArray java_text(JNIEnv *env, const char *text) {
  return text ? java_bytes(env, text, strnlen(text, INT32_MAX)) : NULL;
}

jobjectArray java_texts(JNIEnv *env, const char *const *list, jsize count) {
  jclass element = (*env)->FindClass(env, "[B");
  jobjectArray array = element ? (*env)->NewObjectArray(env, count, element, NULL) : NULL;
  for (jsize index = 0; array && index < count; index++) {
    jbyteArray bytes = java_text(env, list[index]);
    if ((*env)->ExceptionCheck(env)) return NULL;
    (*env)->SetObjectArrayElement(env, array, index, bytes);
    (*env)->DeleteLocalRef(env, bytes);
  }
  return array;
}
