;;; casefile.el --- Casefiles with Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Starts casefile-lsp for *.case.yaml, *.case.yml and casefile.yaml.
;; Run and Accept are code actions: C-c C-c lists them.

;;; Code:

(require 'eglot)

(defun casefile--base-mode ()
  "Turn on the best mode for YAML that this Emacs has."
  (cond ((fboundp 'yaml-mode) (yaml-mode))
        ((and (treesit-available-p) (treesit-language-available-p 'yaml)) (yaml-ts-mode))
        (t (conf-colon-mode))))

(define-derived-mode casefile-mode casefile--base-mode "Casefile"
  "Major mode for casefiles and their config."
  (setq-local indent-tabs-mode nil)
  (eglot-ensure))

(keymap-set casefile-mode-map "C-c C-c" #'eglot-code-actions)

(defun casefile--file-p ()
  "Whether the current buffer visits a case or a config."
  (and buffer-file-name
       (string-match-p "\\(?:\\.case\\.ya?ml\\|/casefile\\.yaml\\)\\'" buffer-file-name)))

;; Not `auto-mode-alist', where a YAML mode that loads later would come first.
(add-to-list 'magic-mode-alist '(casefile--file-p . casefile-mode))
(add-to-list 'eglot-server-programs '((casefile-mode :language-id "yaml") "casefile-lsp"))

(provide 'casefile)
;;; casefile.el ends here
