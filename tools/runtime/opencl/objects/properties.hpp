#pragma once

#include "tools/runtime/opencl/calls/failure.hpp"

#include <algorithm>
#include <map>

namespace stagesim::tools::icd {

/// A list of names and values that ends with 0, as contexts, queues and samplers take.
template <class Word>
class Properties {
public:
    Properties() = default;

    /// Fails with `status` if a name is not among the known ones, or is repeated. The list may be null.
    Properties(const Word* list, std::initializer_list<Word> known, cl_int status) {
        if (list == nullptr) {
            return;
        }
        const Word* end = list;
        for (; *end != 0; end += 2) {
            require(std::ranges::count(known, end[0]) != 0, status, "the property {:#x} is unknown", end[0]);
            require(values_.emplace(end[0], end[1]).second, status, "the property {:#x} is repeated", end[0]);
        }
        as_given_.assign(list, end + 1);
    }

    Word value_or(Word name, Word fallback) const {
        return values_.contains(name) ? values_.at(name) : fallback;
    }

    const std::vector<Word>& as_given() const { return as_given_; }

private:
    std::map<Word, Word> values_;
    std::vector<Word> as_given_;
};

} // namespace stagesim::tools::icd
