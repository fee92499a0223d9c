#pragma once

#include "tools/runtime/opencl/calls/failure.hpp"

#include <span>

// What the functions named clGet...Info return.
namespace stagesim::tools::icd {

struct Answer {
    std::string bytes;
};

template <class Element>
Answer answer_list(const std::vector<Element>& elements) {
    const std::span bytes = std::as_bytes(std::span(elements));
    return {std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size())};
}

/// The type is always spelt out, since it decides the size of the answer.
template <class Value>
Answer answer(const std::type_identity_t<Value>& value) {
    const std::span bytes = std::as_bytes(std::span(&value, 1));
    return {std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size())};
}

Answer answer_text(std::string_view text);

struct VersionedName {
    std::string_view name;
    cl_version version = CL_MAKE_VERSION(1, 0, 0);
};

/// The names, with spaces between them.
Answer answer_names(std::span<const VersionedName> names);
/// A list of `cl_name_version`.
Answer answer_versions(std::span<const VersionedName> names);

[[noreturn]] void fail_unknown_query(cl_uint query);

/// Hands the answer to the program, through the last three parameters of such a function.
void deliver(const Answer& answer, std::size_t room, void* value, std::size_t* size);

/// Hands a list to the program, through the last three parameters of a function such as clGetDeviceIDs.
template <class Element>
void deliver_list(const std::vector<Element>& elements, cl_uint room, Element* list, cl_uint* count) {
    require(list == nullptr || room > 0, CL_INVALID_VALUE, "the list has room for no entry");
    if (list != nullptr) {
        std::copy_n(elements.begin(), std::min<std::size_t>(room, elements.size()), list);
    }
    if (count != nullptr) {
        *count = elements.size();
    }
}

} // namespace stagesim::tools::icd
