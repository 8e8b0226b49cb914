#include "ui/window/askpass.h"

#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/window/application.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>

#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

namespace mpilens
{

int askForSsh(const std::string& destination, const std::string& prompt)
{
    const pid_t ssh = getppid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    const Application application(Application::OnScreen);
    const QString kind = qEnvironmentVariable("SSH_ASKPASS_PROMPT");
    const bool aboutKey = qt(prompt).contains("(yes/no");
    const bool notice = kind == "none"; // "Touch your key", which ssh closes itself.
    const bool secret = !aboutKey && !notice && kind != "confirm";

    QDialog dialog;
    dialog.setWindowTitle((aboutKey ? "Unknown Host Key: " : "Log In: ") + qt(destination));
    QLabel* question = plainLabel(qt(prompt).trimmed().replace(" (yes/no/[fingerprint])", ""));
    question->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* answer = new QLineEdit;
    answer->setEchoMode(QLineEdit::Password);
    answer->setAccessibleName(question->text());
    auto* column = newColumn(&dialog, {question, answer});
    answer->setVisible(secret);
    if (secret || aboutKey)
        column->addWidget(plainLabel(secret ? "Your answer is passed to ssh, and is not stored."
                                            : "Compare the fingerprint with the one that the site publishes.",
                                     "muted"));
    auto* buttons = newButtonBox(&dialog, QDialogButtonBox::Cancel);
    const char* confirm = secret ? "Log In" : "&Allow";
    if (!notice)
        buttons->addButton(aboutKey ? "&Trust and Connect" : confirm, QDialogButtonBox::AcceptRole);
    column->addWidget(buttons);
    if (!secret) {
        buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
        buttons->button(QDialogButtonBox::Cancel)->setFocus();
    }
    dialog.setMinimumWidth(380);
    if (dialog.exec() == QDialog::Accepted) {
        fmt::print("{}\n", secret ? answer->text().toStdString() : "yes");
        return 0;
    }
    // Left alone, ssh would send an empty password, which counts as a failed login, and then ask again.
    if (secret || notice)
        kill(ssh, SIGTERM);
    return 1;
}

} // namespace mpilens
