title: Decision and Regression Trees
author: The decision-trees-book contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _graded, "**.ipynb", node_modules]

execute:
  # tools/site/extension.py runs the pages: the built-in cache ignores changes to treelib.
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

# The address of the repository comes from the environment: see docs/publishing.md.
repository:
  url: ""
  branch: main
launch_buttons:
  binderhub_url: https://mybinder.org
  notebook_interface: jupyterlab

bibtex_bibfiles: [book/references.bib]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false # tools/site/latex.py arranges the parts and appendices
  latex_documents:
    targetname: decision-trees.tex

sphinx:
  recursive_update: true
  local_extensions:
    tools.site.extension: .
  config:
    # Listed in full to leave out sphinx_thebe, whose unused script throws an error on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_exercise
      - sphinx_external_toc
      - sphinx_proof
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
      - tools.site.extension
    language: en
    nb_custom_formats:
      .md: [nbformat.reads, { as_version: 4 }]
    nb_merge_streams: true
    nb_render_markdown_format: myst
    myst_heading_anchors: 3
    mathjax_path: mathjax/startup.js
    mathjax3_config: &mathjax # Sphinx's name for the settings of MathJax 4 too
      loader:
        load: [input/tex, output/chtml, a11y/assistive-mml]
        paths: { fonts: "[mathjax]/fonts" }
      output: { font: mathjax-tex, displayOverflow: linebreak }
      tex:
        macros: # a wide gap is the best place for a break
          qquad: \hspace{2em}\goodbreak
          quad: \hspace{1em}\goodbreak
    numfig_format: { figure: Figure %s }
    bibtex_reference_style: round
    bibtex_default_style: plain
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_custom_sections: [[Attributes, params_style]]
    strip_signature_backslash: true # or tree_ would lose its underscore
    napoleon_use_param: false
    templates_path: [tools/site/templates]
    html_static_path: [book/_static]
    html_css_files: [book.css, phone.css]
    html_js_files: [book.js, formulas.js, scrollers.js]
    html_context:
      default_mode: auto
      mathjax_settings: *mathjax # for the search page: Sphinx sets MathJax up only beside formulas
    html_theme_options:
      navbar_persistent: [] # the default doubles the search box and breaks the mobile menu
    latex_additional_files: [tools/site/book.sty]
    latex_domain_indices: false
    latex_elements:
      papersize: a4paper
      extraclassoptions: openany,oneside
      preamble: \usepackage{book}
      fncychap: ""
      fvset: \fvset{fontsize=\footnotesize}
      printindex: ""
      releasename: ""
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
