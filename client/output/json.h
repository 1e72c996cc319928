// One line of JSON, as RapidJSON writes it.
#pragma once

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>
#include <concepts>
#include <string>
#include <string_view>

namespace puzzle::cli {

// Builds one JSON object, which the constructor opens. Text must be UTF-8.
class Json {
 public:
  Json() { writer.StartObject(); }

  // Adds a bool, a number that is not negative, a string, or a range of those as an array.
  template <typename Value>
  Json& Add(const Value& value) {
    if constexpr (std::same_as<Value, bool>) {
      writer.Bool(value);
    } else if constexpr (std::integral<Value>) {
      writer.Uint64(value);
    } else if constexpr (std::floating_point<Value>) {
      std::isfinite(value) ? writer.Double(value) : writer.Null();
    } else if constexpr (std::convertible_to<Value, std::string_view>) {
      const std::string_view text = value;
      writer.String(text.data(), text.size());
    } else {
      writer.StartArray();
      for (const auto& item : value) Add(item);
      writer.EndArray();
    }
    return *this;
  }

  template <typename Value>
  Json& Add(std::string_view key, const Value& value) {
    return Add(key).Add(value);
  }

  // The text since the last call, so that a long line can be streamed.
  std::string Take() {
    std::string text(buffer_.GetString(), buffer_.GetSize());
    buffer_.Clear();
    return text;
  }

  // Closes the object, and takes the rest of its line.
  std::string Line() {
    writer.EndObject();
    return Take() + '\n';
  }

 private:
  rapidjson::StringBuffer buffer_;

 public:
  rapidjson::Writer<rapidjson::StringBuffer> writer{buffer_};  // For nested objects.
};

}  // namespace puzzle::cli
