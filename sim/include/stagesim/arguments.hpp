#pragma once

#include <concepts>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace stagesim {

namespace detail {

/// Memory that belongs to the caller.
struct CallerMemory {
    std::span<const std::byte> bytes;
    bool is_writable = false;
    /// The size of the caller's type if that is a plain number, else 0.
    std::size_t number_bytes = 0;
    bool is_float = false;
};

std::string exact_text(double number);

} // namespace detail

/// The value of one kernel parameter. A vector or span is not copied, and must outlive the call that takes
/// it.
class Argument {
public:
    template <std::integral Number>
    Argument(Number number) : value_(std::to_string(number)) {}
    Argument(double number) : value_(detail::exact_text(number)) {}

    /// As after `--arg NAME=`: "iota:256", "local:64", "image.npy".
    Argument(std::string text) : value_(std::move(text)) {}
    Argument(const char* text) : value_(std::string(text)) {}

    /// The kernel's results land in these elements, unless they are const.
    template <class Element, std::size_t Size>
        requires std::is_trivially_copyable_v<Element>
    Argument(std::span<Element, Size> elements)
        : value_(detail::CallerMemory{std::as_bytes(elements), !std::is_const_v<Element>,
                                      std::is_arithmetic_v<Element> ? sizeof(Element) : 0,
                                      std::is_floating_point_v<Element>}) {}
    template <class Element>
    Argument(std::vector<Element>& elements) : Argument(std::span(elements)) {}
    template <class Element>
    Argument(const std::vector<Element>& elements) : Argument(std::span(elements)) {}
    /// A temporary vector could be gone before the kernel runs: give it a name.
    template <class Element>
    Argument(const std::vector<Element>&&) = delete;

    /// For stagesim's own modules.
    const std::variant<std::string, detail::CallerMemory>& value() const { return value_; }

private:
    std::variant<std::string, detail::CallerMemory> value_;
};

/// By parameter name. A buffer that is left out gets a default, which the report mentions.
using Arguments = std::map<std::string, Argument>;

} // namespace stagesim
