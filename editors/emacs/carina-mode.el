;;; carina-mode.el --- Edit Carina configurations with carina-ls  -*- lexical-binding: t -*-

;;; Commentary:

;; Emacs 29 or newer.  Put this file on `load-path' and (require 'carina-mode).

;;; Code:

(defvar carina-mode-syntax-table
  (let ((table (make-syntax-table)))
    (modify-syntax-entry ?# "<" table)
    (modify-syntax-entry ?\n ">" table)
    (modify-syntax-entry ?/ ". 124" table)
    (modify-syntax-entry ?* ". 23bn" table)
    (modify-syntax-entry ?' "\"" table)
    table))

(define-derived-mode carina-mode prog-mode "Carina"
  "Major mode for Carina configurations."
  (setq-local comment-start "# "
              indent-tabs-mode nil
              tab-width 2
              font-lock-defaults '(nil)))

(add-to-list 'auto-mode-alist '("\\.crn\\'" . carina-mode))
(add-hook 'carina-mode-hook #'eglot-ensure)

(defvar eglot-server-programs)
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(carina-mode "carina-ls")))

(provide 'carina-mode)
;;; carina-mode.el ends here
