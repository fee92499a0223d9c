#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace stagesim {

namespace detail {

/// Describes the element type of a caller's buffer, if that is a plain number.
struct NumberType {
    /// The size of the number; 0 if the element is not a plain number.
    std::size_t bytes = 0;
    bool is_float = false;
};

template <class Element>
inline constexpr NumberType number_type{std::is_arithmetic_v<Element> ? sizeof(Element) : 0,
                                        std::is_floating_point_v<Element>};

/// Memory that belongs to the caller.
struct CallerMemory {
    std::span<const std::byte> bytes;
    bool is_writable = false;
    NumberType numbers;
};

/// A pointer into the memory of a Session.
struct DevicePointer {
    /// Identifies the Session that owns the memory.
    std::uint64_t session = 0;
    std::uint64_t address = 0;
    NumberType numbers;
};

std::string exact_text(double number);

} // namespace detail

/// Elements in the memory of a Session. Like a pointer, it is cheap to copy and owns nothing.
template <class Element>
class Buffer {
public:
    static_assert(std::is_trivially_copyable_v<Element>,
                  "stagesim: a buffer holds numbers, vectors or plain structs");

    std::size_t size() const { return size_; }
    /// The address that a kernel sees, for building tables or structs of pointers.
    std::uint64_t address() const { return pointer_.address; }
    /// The rest of the buffer after its first `skipped` elements.
    Buffer operator+(std::size_t skipped) const {
        return {{pointer_.session, address() + skipped * sizeof(Element)},
                skipped < size_ ? size_ - skipped : 0};
    }

private:
    friend class Argument;
    friend class Session;

    Buffer(detail::DevicePointer pointer, std::size_t size)
        : pointer_{pointer.session, pointer.address, detail::number_type<Element>}, size_(size) {}

    detail::DevicePointer pointer_;
    std::size_t size_;
};

/// The value of one kernel parameter. A vector or span is not copied, and must outlive the call that takes
/// it.
class Argument {
public:
    template <std::integral Number>
    Argument(Number number) : value_(std::to_string(number)) {}
    Argument(double number) : value_(detail::exact_text(number)) {}

    /// An argument in the command's notation: "iota:256", "local:64", "image.npy".
    Argument(std::string text) : value_(std::move(text)) {}
    Argument(const char* text) : value_(std::string(text)) {}

    /// The kernel's results are written to these elements, unless they are const.
    template <class Element, std::size_t Size>
        requires std::is_trivially_copyable_v<Element>
    Argument(std::span<Element, Size> elements)
        : value_(detail::CallerMemory{std::as_bytes(elements), !std::is_const_v<Element>,
                                      detail::number_type<Element>}) {}
    template <class Element>
    Argument(std::vector<Element>& elements) : Argument(std::span(elements)) {}
    template <class Element>
    Argument(const std::vector<Element>& elements) : Argument(std::span(elements)) {}
    /// A temporary vector could be gone before the kernel runs: give it a name.
    template <class Element>
    Argument(const std::vector<Element>&&) = delete;

    /// A Buffer is valid only for a launch in the Session that allocated it.
    template <class Element>
    Argument(const Buffer<Element>& buffer) : value_(buffer.pointer_) {}

    // For stagesim's own modules.
    explicit Argument(detail::CallerMemory memory) : value_(memory) {}
    const std::variant<std::string, detail::CallerMemory, detail::DevicePointer>& value() const {
        return value_;
    }

private:
    std::variant<std::string, detail::CallerMemory, detail::DevicePointer> value_;
};

/// Maps the names of parameters, of their members and of variables to values. A buffer that is left out is
/// made up, and the report says what the kernel needs of it.
using Arguments = std::map<std::string, Argument>;

} // namespace stagesim
