/* What crosses between Java and libtessera: handles, text, bytes and errors. */
#ifndef TESSERA_JNI_BRIDGE_H
#define TESSERA_JNI_BRIDGE_H

#include <jni.h>
#include <libtessera.h>

typedef struct block block;

/* One call of a native method. It owns the copies of that method's arguments. */
typedef struct call {
  JNIEnv *env;
  block *blocks;
} call;

/* Finds what the other functions need of the Java classes. */
bool bridge_open(JNIEnv *env, jclass native_class);

/* Throws if the thread has too little stack left to run a card's code, since an overflow there would end the JVM. */
bool has_stack(JNIEnv *env);

/* The library's handle that a tessera.Handle holds, or null for null. The caller's reference keeps it from being freed.
 */
void *handle(JNIEnv *env, jobject holder);
/* A handle as the number that Java keeps. */
jlong number(const void *made);

/* A copy of the bytes with a zero after them, or null for null. Without memory it is null too, and an error is thrown.
 */
const char *text(call *self, jbyteArray bytes);
/* The same for each of an array, in a list that ends with a null pointer. */
const char *const *texts(call *self, jobjectArray list);
/* The same for one of an array. */
const char *text_at(call *self, jobjectArray list, jsize index);
/* Zeroed memory that lasts for the call. */
void *allocate(call *self, size_t size);

/* Throws the error, if there is one and nothing has been thrown yet. Returns whether there was none. */
bool succeeded(JNIEnv *env, const tessera_error *error);
/* The same, and frees the call's copies. */
bool finish(call *self, const tessera_error *error);

jbyteArray java_bytes(JNIEnv *env, const void *bytes, size_t length);
/* Null for null. */
jbyteArray java_text(JNIEnv *env, const char *text);
jobjectArray java_texts(JNIEnv *env, const char *const *list, jsize count);

#endif
