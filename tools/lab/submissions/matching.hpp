#pragma once

#include "tools/lab/course/course.hpp"
#include "tools/lab/submissions/handed_files.hpp"

#include <set>

namespace stagesim::tools::submissions {

struct Matches {
    /// For each graded lab the files to mark, the likeliest first.
    std::vector<std::vector<HandedFile>> answers;
    /// All the others.
    std::vector<PassedOver> passed_over;
};

/// Tells which lab a file answers: by its name and its folders' names, or else by the kernels that it defines
/// and by its likeness to the lab's own sources.
class Matcher {
public:
    /// The graded labs are some of the course's. The others are known too, so that an answer to one is not
    /// taken amiss.
    Matcher(const std::vector<course::Lab>& course, const std::vector<course::Lab>& graded);

    Matches match(const HandedFiles& files) const;

private:
    using Phrases = std::set<std::string>;

    struct Known {
        const course::Lab* lab = nullptr;
        /// Its place among the graded labs.
        std::optional<std::size_t> column;
        /// Of each starter and solution.
        std::vector<Phrases> sources;
    };

    struct Guess {
        /// The labs that the file may answer, the likeliest first.
        std::vector<const Known*> labs;
        bool is_named = false;
    };

    std::vector<const Known*> labs_named_in(const std::filesystem::path& name) const;
    Guess guess(const HandedFile& file) const;
    std::optional<std::size_t> second_choice(const Guess& guess, const Matches& first_choices) const;
    bool was_handed_out(const std::filesystem::path& name) const;

    std::vector<Known> known_;
    const std::vector<course::Lab>& graded_;
};

} // namespace stagesim::tools::submissions
