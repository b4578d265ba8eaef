title: crawlbook
author: the crawlbook maintainers
copyright: "2027"
only_build_toc_files: true

execute:
  execute_notebooks: "off" # `crawlbook build` executes them first, through papermill

parse:
  # No linkify or substitutions: they would turn the names in a reader's graph into markup.
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  home_page_in_navbar: true

launch_buttons:
  notebook_interface: jupyterlab
  binderhub_url: "" # without a repository URL the button would open a stranger's

sphinx:
  recursive_update: true
  extra_extensions: [crawlbook.publish.sphinx_extension]
  config:
    html_math_renderer: mathml
    html_static_path: [book/static]
    html_css_files: [book.css]
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: [] # the sidebar already has a search box
      logo:
        text: crawlbook
    language: en
    myst_heading_anchors: 3
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    numfig_format:
      figure: Figure %s
