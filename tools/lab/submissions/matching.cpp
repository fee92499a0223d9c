#include "tools/lab/submissions/matching.hpp"

#include "sim/inputs/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <utility>

namespace stagesim::tools::submissions {
namespace {

namespace fs = std::filesystem;

/// More would let a student try one guess after another.
constexpr std::size_t most_answers = 3;

/// The runs of letters, digits and underscores.
std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words(1);
    for (const unsigned char character : text) {
        if (std::isalnum(character) != 0 || character == '_') {
            words.back() += static_cast<char>(character);
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    return words;
}

/// Each word with the one before it.
std::set<std::string> phrases_of(const std::vector<std::string>& words) {
    std::set<std::string> phrases;
    for (std::size_t position = 1; position < words.size(); ++position) {
        phrases.insert(words[position - 1] + " " + words[position]);
    }
    return phrases;
}

/// From 0 for nothing in common to 1 for the same.
double likeness(const std::set<std::string>& one, const std::set<std::string>& other) {
    const auto common = static_cast<double>(
        std::ranges::count_if(one, [&](const std::string& phrase) { return other.contains(phrase); }));
    return common / std::max(1.0, static_cast<double>(one.size() + other.size()) - common);
}

/// "Lab05_Bank-Conflicts" becomes " lab 5 bank conflicts ".
std::string spelt_plainly(std::string name) {
    static const std::regex piece("[a-z]+|[1-9][0-9]*");
    std::ranges::transform(name, name.begin(),
                           [](unsigned char character) { return std::tolower(character); });
    return fmt::format(" {} ", fmt::join(std::vector<std::string>(
                                             std::sregex_token_iterator(name.begin(), name.end(), piece), {}),
                                         " "));
}

/// How surely a file's or a folder's name means the lab.
enum class Naming : std::uint8_t { none, by_topic, by_number, in_full };

Naming naming(const std::string& name, const course::Lab& lab) {
    const std::string plain = spelt_plainly(name);
    const std::string full = spelt_plainly(lab.name);
    const auto says = [&](const std::string& words) {
        return plain.find(words) != std::string::npos;
    };
    if (name == lab.name || (says(full) && full != spelt_plainly(""))) {
        return Naming::in_full;
    }
    if (std::isdigit(static_cast<unsigned char>(full[1])) == 0) {
        return Naming::none;
    }
    const std::string number = full.substr(0, full.find(' ', 1) + 1);
    const std::string topic = full.substr(number.size() - 1);
    if (plain == number || says(" lab" + number)) {
        return Naming::by_number;
    }
    return topic != " " && says(topic) ? Naming::by_topic : Naming::none;
}

bool has_usual_name(const HandedFile& file) {
    return spelt_plainly(file.name.stem()) == spelt_plainly(std::string(course::answer_stem));
}

/// Puts the likeliest first, and passes over the starters.
void choose_among(const course::Lab& lab, std::vector<HandedFile>& files,
                  std::vector<PassedOver>& passed_over) {
    // A later name, such as kernel-2.cl, is most often the later try.
    std::ranges::reverse(files);
    std::ranges::stable_partition(files, has_usual_name);
    const auto starters = std::ranges::stable_partition(
        files, [&](const HandedFile& file) { return !is_untouched(lab, file.path); });
    const std::size_t edited = files.size() - starters.size();
    for (; files.size() > std::clamp<std::size_t>(edited, 1, most_answers); files.pop_back()) {
        const bool is_starter = files.size() > edited;
        passed_over.push_back({files.back().name,
                               is_starter
                                   ? "it is the starter"
                                   : fmt::format("only {} answers to {} are marked", most_answers, lab.name),
                               is_starter});
    }
}

} // namespace

Matcher::Matcher(const std::vector<course::Lab>& course, const std::vector<course::Lab>& graded)
    : graded_(graded) {
    for (const course::Lab& lab : course) {
        Known& known = known_.emplace_back(Known{&lab});
        if (const auto found = std::ranges::find(graded, lab.name, &course::Lab::name);
            found != graded.end()) {
            known.column = found - graded.begin();
        }
        for (const std::vector<fs::path>& files : {lab.starters(), lab.solutions()}) {
            for (const fs::path& file : files) {
                known.sources.push_back(phrases_of(words_of(sim::inputs::read_text(file))));
            }
        }
    }
}

std::vector<const Matcher::Known*> Matcher::labs_named_in(const fs::path& name) const {
    std::vector<const Known*> labs;
    Naming surest = Naming::by_topic;
    // Of two names that are as sure, the inner one counts.
    for (const fs::path& part : name) {
        const std::string stem = is_source(part) || is_zip(part) ? part.stem() : part;
        bool is_first = true;
        for (const Known& known : known_) {
            const Naming own = naming(stem, *known.lab);
            if (own >= surest) {
                labs.resize(std::exchange(is_first, false) || own > surest ? 0 : labs.size());
                labs.push_back(&known);
                surest = own;
            }
        }
    }
    return labs;
}

Matcher::Guess Matcher::guess(const HandedFile& file) const {
    const std::vector<std::string> words = words_of(sim::inputs::read_text(file.path));
    const Phrases phrases = phrases_of(words);
    const auto likeness_to = [&](const Known* known) {
        double best = 0;
        for (const Phrases& source : known->sources) {
            best = std::max(best, likeness(phrases, source));
        }
        return best;
    };
    const auto fits = [&](const Known* known) {
        // The rubric of a whole program names no kernel.
        constexpr double least_likeness = 0.1;
        const std::vector<std::string> kernels = known->lab->rubric.kernels();
        return kernels.empty() ? likeness_to(known) >= least_likeness
                               : std::ranges::all_of(kernels, [&](const std::string& name) {
                                     return std::ranges::count(words, name) > 0;
                                 });
    };
    std::vector<const Known*> fitting;
    for (const Known& known : known_) {
        fitting.insert(fitting.end(), fits(&known) ? 1 : 0, &known);
    }
    // A teacher's "lab 5" need not be the course's, so a name gives way to the kernels.
    const std::vector<const Known*> named = labs_named_in(file.name);
    const bool is_named = std::ranges::any_of(named, fits) || (fitting.empty() && !named.empty());
    Guess result{is_named ? named : fitting, is_named};
    std::ranges::stable_sort(result.labs, std::greater(), likeness_to);
    return result;
}

/// For a file that is most like a lab which is not graded, or like none.
std::optional<std::size_t> Matcher::second_choice(const Guess& guess, const Matches& first_choices) const {
    for (const Known* const known : guess.labs) {
        if (known->column && first_choices.answers[*known->column].empty()) {
            return known->column;
        }
    }
    const bool is_last_hope =
        guess.labs.empty() && graded_.size() == 1 && first_choices.answers.front().empty();
    return is_last_hope ? std::optional(0) : std::nullopt;
}

bool Matcher::was_handed_out(const fs::path& name) const {
    const fs::path file = name.filename();
    const auto is_own_file = [&](const Known& known) {
        return std::ranges::count(known.lab->rubric.files, file,
                                  [](const fs::path& own) { return own.filename(); }) > 0;
    };
    return file == course::handout_name || file == course::compile_flags_name ||
           std::ranges::any_of(known_, is_own_file);
}

Matches Matcher::match(const HandedFiles& files) const {
    Matches matches{std::vector<std::vector<HandedFile>>(graded_.size()), files.passed_over};
    for (PassedOver& file : matches.passed_over) {
        file.is_expected |= was_handed_out(file.name);
    }
    std::vector<std::pair<HandedFile, Guess>> others;
    for (const HandedFile& file : files.sources) {
        if (was_handed_out(file.name)) {
            matches.passed_over.push_back({file.name, "the lab's own copy is used", true});
        } else if (std::ifstream(file.path).fail()) {
            matches.passed_over.push_back({file.name, "it cannot be read"});
        } else if (const Guess own = guess(file); !own.labs.empty() && own.labs.front()->column) {
            matches.answers[*own.labs.front()->column].push_back(file);
        } else {
            others.emplace_back(file, own);
        }
    }
    const Matches first_choices = matches;
    for (const auto& [file, own] : others) {
        if (const std::optional<std::size_t> column = second_choice(own, first_choices)) {
            matches.answers[*column].push_back(file);
        } else if (own.labs.empty()) {
            matches.passed_over.push_back({file.name, "neither its name nor its kernels tell its lab"});
        } else {
            matches.passed_over.push_back(
                {file.name, fmt::format("it answers {}, which was not graded", own.labs.front()->lab->name),
                 own.is_named});
        }
    }
    for (std::size_t column = 0; column < graded_.size(); ++column) {
        choose_among(graded_[column], matches.answers[column], matches.passed_over);
    }
    return matches;
}

} // namespace stagesim::tools::submissions
