#include "engine/script/private.h"

JSValueRef rw_js_from_text(JSContextRef context, const char *text) {
  if (!text)
    return JSValueMakeNull(context);
  JSStringRef string = JSStringCreateWithUTF8CString(text);
  JSValueRef value = JSValueMakeString(context, string);
  JSStringRelease(string);
  return value;
}

char *rw_js_to_text(JSContextRef context, JSValueRef value) {
  JSStringRef string = JSValueToStringCopy(context, value, NULL);
  if (!string)
    return NULL;
  const glong length = (glong)JSStringGetLength(string);
  glong read = 0;
  g_autofree char *text = length == 0
                              ? g_strdup("")
                              : g_utf16_to_utf8(JSStringGetCharactersPtr(string), length, &read, NULL, NULL);
  JSStringRelease(string);
  return read == length ? g_steal_pointer(&text) : NULL;
}

JSValueRef rw_js_get(JSContextRef context, JSObjectRef object, const char *name) {
  JSStringRef key = JSStringCreateWithUTF8CString(name);
  JSValueRef value = JSObjectGetProperty(context, object, key, NULL);
  JSStringRelease(key);
  return value;
}

void rw_js_set(JSContextRef context, JSObjectRef object, const char *name, JSValueRef value) {
  JSStringRef key = JSStringCreateWithUTF8CString(name);
  JSObjectSetProperty(context, object, key, value, kJSPropertyAttributeNone, NULL);
  JSStringRelease(key);
}
