#include "tools/runtime/opencl/calls/answer.hpp"

namespace stagesim::tools::icd {

Answer answer_text(std::string_view text) {
    return {std::string(text) + '\0'};
}

Answer answer_names(std::span<const VersionedName> names) {
    std::string text;
    for (const VersionedName& entry : names) {
        text += text.empty() ? "" : " ";
        text += entry.name;
    }
    return answer_text(text);
}

Answer answer_versions(std::span<const VersionedName> names) {
    std::vector<cl_name_version> list;
    for (const VersionedName& entry : names) {
        list.push_back({.version = entry.version});
        entry.name.copy(list.back().name, CL_NAME_VERSION_MAX_NAME_SIZE - 1);
    }
    return answer_list(list);
}

void fail_unknown_query(cl_uint query) {
    fail(CL_INVALID_VALUE, "there is no query {:#x}", query);
}

void deliver(const Answer& answer, std::size_t room, void* value, std::size_t* size) {
    if (value != nullptr) {
        require(room >= answer.bytes.size(), CL_INVALID_VALUE, "the answer has {} bytes, with room for {}",
                answer.bytes.size(), room);
        answer.bytes.copy(static_cast<char*>(value), answer.bytes.size());
    }
    if (size != nullptr) {
        *size = answer.bytes.size();
    }
}

} // namespace stagesim::tools::icd
